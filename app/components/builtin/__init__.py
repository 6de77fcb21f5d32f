"""The controllers of kube-controller-manager. Each module that has a `set_up` is started."""
