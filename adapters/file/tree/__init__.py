"""A journal that is a tree of YAML files. docs/storage.md states the format."""
