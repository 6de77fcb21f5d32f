"""The protocols between the application and the world. Each docstring is a contract."""
