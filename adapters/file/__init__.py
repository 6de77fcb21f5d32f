"""Manifests and packaged schema digests."""
