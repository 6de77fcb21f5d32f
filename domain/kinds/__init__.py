"""The rules of the built-in kinds: a package for each API group, and in it a module for each kind.

The server finds a kind's `Rules` by name. Those of `apps/v1` `StatefulSet` are `V1` in
`apps/stateful_set.py`; the core group is `core`, and other groups go by their first label.
"""
