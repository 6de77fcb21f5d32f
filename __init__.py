"""Kubeling: a Kubernetes control plane that lives inside a Python process."""
