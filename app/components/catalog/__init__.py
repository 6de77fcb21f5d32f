"""The schema catalog: kept current from a cluster, and served over HTTP."""
