"""The work of `kubeling export` and `kubeling import`, over any KubeApi."""
