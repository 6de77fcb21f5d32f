"""The kinds of the `discovery` API group."""
