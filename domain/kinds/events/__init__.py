"""The kinds of the `events` API group."""
