"""The kinds of the `scheduling` API group."""
