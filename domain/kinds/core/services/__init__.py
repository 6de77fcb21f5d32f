"""The parts of the rules for Service."""
