"""The kinds of the `networking` API group."""
