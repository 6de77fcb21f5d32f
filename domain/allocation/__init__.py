"""Blocks of user ids and SELinux labels for namespaces, in OpenShift's formats."""
