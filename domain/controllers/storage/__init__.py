"""Binding claims to volumes, and making, growing and reclaiming those."""
