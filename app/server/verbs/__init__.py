"""The standard verbs, the same for every kind."""
