# Written by hand, and never by the cluster.
data:
  a: b
