"""The kinds of the `apiextensions` API group."""
