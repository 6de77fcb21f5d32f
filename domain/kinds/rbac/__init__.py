"""The kinds of the `rbac` API group."""
