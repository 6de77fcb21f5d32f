"""What comes with the cluster, on ports alone."""
