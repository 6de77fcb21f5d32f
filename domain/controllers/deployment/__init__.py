"""A Deployment moves its pods from one ReplicaSet to the next."""
