"""The kinds of the `policy` API group."""
