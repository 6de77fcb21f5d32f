"""Some group versions served here, and all else by another cluster."""
