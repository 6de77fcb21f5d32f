"""ResourceQuota: what objects use, which quotas count them, and what a write may add."""
