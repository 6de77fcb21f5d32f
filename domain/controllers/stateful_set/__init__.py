"""A StatefulSet keeps one pod, with claims of its own, for each ordinal."""
