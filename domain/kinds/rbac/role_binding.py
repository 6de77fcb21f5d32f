"""RoleBinding."""

from .common import binding_rules

V1 = binding_rules(namespaced=True)
