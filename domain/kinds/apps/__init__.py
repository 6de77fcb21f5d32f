"""The kinds of the `apps` API group."""
