"""The kinds of the `certificates` API group."""
