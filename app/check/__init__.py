"""Judging manifests on a throw-away cluster."""
