"""The Job controller's decisions."""
