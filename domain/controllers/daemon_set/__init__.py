"""A DaemonSet keeps one pod on each node that its template suits."""
