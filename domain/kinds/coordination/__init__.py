"""The kinds of the `coordination` API group."""
