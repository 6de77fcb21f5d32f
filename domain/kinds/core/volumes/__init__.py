"""Volumes: their sources in pods and in persistent volumes, and the claims on them."""
