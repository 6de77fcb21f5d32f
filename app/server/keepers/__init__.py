"""The stateful side of a kind: what must be reserved for an object, and what follows from it."""
