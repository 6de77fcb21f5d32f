"""The kinds of the `resource` API group."""
