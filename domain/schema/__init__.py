"""Schemas compiled to closures."""
