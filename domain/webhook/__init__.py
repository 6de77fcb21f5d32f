"""The policy webhook's decisions about its certificates, and about who is told to trust them."""
