"""The kinds of the `authentication` API group."""
