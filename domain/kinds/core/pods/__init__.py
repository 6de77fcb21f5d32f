"""The pod spec, which pods share with every kind that holds a pod template."""
