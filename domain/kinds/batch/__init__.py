"""The kinds of the `batch` API group."""
