"""The kinds of the `node` API group."""
