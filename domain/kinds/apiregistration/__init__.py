"""The kinds of the `apiregistration` API group."""
