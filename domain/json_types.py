"""Names for plain JSON, which is how Kubernetes objects are held."""

from typing import Any, TypeAlias

Json: TypeAlias = Any
Object: TypeAlias = dict[str, Any]
