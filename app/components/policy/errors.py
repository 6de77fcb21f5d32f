"""What `Policies` raises."""


class InvalidPolicy(ValueError):
    """A policy that a cluster would refuse to store. The message names it and each faulty field."""


class PolicyError(Exception):
    """A rule could not be evaluated. The message names the policy, and so does `policy`."""

    def __init__(self, message: str, policy: str = "") -> None:
        super().__init__(message)
        self.policy = policy
