"""Which node a pod goes to, or why none will do, in the words of kube-scheduler."""
