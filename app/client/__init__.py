"""The verbs of `Client`, over any KubeApi."""
