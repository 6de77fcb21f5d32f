"""The kinds of the `storage` API group."""
