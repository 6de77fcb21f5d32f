"""`UidAllocator`."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from returns.result import Failure

from ....domain.allocation.settings import LABELS_PER_PROJECT, MCS_RANGE, UID_RANGE, parse_settings
from ....ports.kube_api import KubeApi
from ...client.errors import ApiError
from ...runtime.election import Election
from ...runtime.running import start
from .figures import Figures
from .record import NAME, serve_type
from .worker import set_up


class UidAllocator:
    """Annotates each namespace with a block of `uid_range` and a label of `mcs_range`.

    Only one may be at work on a cluster. Replicas that name one `lease`, as NAMESPACE/NAME, elect
    a leader. Raises `ValueError` for a setting that is wrong.
    """

    def __init__(
        self,
        *,
        uid_range: str = UID_RANGE,
        mcs_range: str = MCS_RANGE,
        labels_per_project: int = LABELS_PER_PROJECT,
        lease: str | None = None,
    ) -> None:
        texts = {"uid_range": uid_range, "mcs_range": mcs_range, "lease": lease or ""}
        for name, text in texts.items():
            if not isinstance(text, str):
                raise TypeError(f"{name} is text, not {text!r}")
        if type(labels_per_project) is not int:
            raise TypeError(f"labels_per_project is an integer, not {labels_per_project!r}")
        settings = parse_settings(uid_range, mcs_range, labels_per_project)
        if isinstance(settings, Failure):
            raise ValueError(settings.failure())
        self._settings = settings.unwrap()
        self._election = None if lease is None else Election.of(lease)

    def _install(self, api: KubeApi, plane: object) -> Callable[[], object]:
        # So that the caller can read or wait for the record at once. Each repair tries again.
        with suppress(ApiError):
            serve_type(api)
        declare = partial(set_up, self._settings, Figures())
        return start(api, NAME, declare, election=self._election).stop
