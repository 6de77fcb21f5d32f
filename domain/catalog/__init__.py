"""Every type that a cluster serves, from discovery and OpenAPI, and what a user may do to each."""
