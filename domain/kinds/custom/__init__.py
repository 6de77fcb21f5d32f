"""The rules of custom resources, which come from their definitions."""
