"""The kinds of the `autoscaling` API group."""
