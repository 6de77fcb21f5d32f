"""The kinds of the `authorization` API group."""
