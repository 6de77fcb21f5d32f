"""What the built-in admission plug-ins decide, given the objects that they look up."""
