"""The rules of the built-in kinds, by API group."""
