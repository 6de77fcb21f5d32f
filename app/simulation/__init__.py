"""Runs of a whole cluster that depend on a seed alone, with their faults and traces."""
