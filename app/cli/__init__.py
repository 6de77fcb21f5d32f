"""The `kubeling` command."""
