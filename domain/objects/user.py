"""Who makes a request."""

from collections.abc import Mapping

from attrs import field, frozen

from ..json_types import Object


@frozen
class User:
    name: str
    groups: tuple[str, ...] = ()
    uid: str = ""
    extra: Mapping[str, tuple[str, ...]] = field(factory=dict)

    def as_object(self) -> Object:
        """The `UserInfo` that reviews and admission requests hold."""
        parts = {
            "username": self.name,
            "uid": self.uid,
            "groups": list(self.groups),
            "extra": {key: list(values) for key, values in self.extra.items()},
        }
        return {key: value for key, value in parts.items() if value}


ADMINISTRATOR = User("admin", ("system:masters", "system:authenticated"), uid="admin")
API_SERVER = User("system:apiserver", ("system:authenticated", "system:masters"))
API_SERVER_MANAGER = "kube-apiserver"  # owns the fields that the server writes for itself
