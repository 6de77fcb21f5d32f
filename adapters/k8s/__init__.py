"""The official Python client, plugged into any KubeApi."""
