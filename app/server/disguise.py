"""Lets a cluster claim another version and hide group versions. Its behaviour stays as it is."""

from collections.abc import Iterable

from ...domain.capabilities.versions import parse_version
from .catalog.catalog import Catalog


def disguise(catalog: Catalog, version: str | None, without: Iterable[str]) -> None:
    groups = {each.rpartition("/")[0] for each in catalog.built_ins.api_versions}
    for each in without:
        group, _, name = str(each).rpartition("/")
        if group not in groups or not name.startswith("v"):
            raise ValueError(
                f"without takes built-in group versions such as batch/v1, not {each!r}"
            )
    catalog.hidden = frozenset(without)
    if version is not None:
        if not isinstance(version, str):
            raise TypeError(f"reported_version is text such as 'v1.20.3', not {version!r}")
        # Text that is no version is reported too, so that its handling can be tested.
        parsed = parse_version(version).value_or(None)
        major, minor = (str(parsed.major), str(parsed.minor)) if parsed else ("", "")
        real = catalog.built_ins.schemas.digest("version").items()
        kept = {key: value for key, value in real if not key.endswith(("Major", "Minor"))}
        catalog.reported_version = kept | {"major": major, "minor": minor, "gitVersion": version}
