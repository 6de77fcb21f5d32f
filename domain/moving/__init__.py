"""Taking objects out of one cluster and putting them into another."""
