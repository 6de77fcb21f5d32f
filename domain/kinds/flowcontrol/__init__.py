"""The kinds of the `flowcontrol` API group."""
