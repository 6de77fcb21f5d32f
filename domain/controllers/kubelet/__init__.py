"""The life of a pod on a node that runs no containers."""
