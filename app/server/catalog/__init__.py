"""Which resource types are served, and how each reads and presents its objects."""
