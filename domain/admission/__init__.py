"""Admission that users configure: what it matches, what it is sent, and what it decides."""
