"""Simulated nodes: a scheduler, a volume binder and a kubelet that runs no containers."""
