"""How a journal refuses a path. It has changed nothing by then."""

from pathlib import Path

VERSION = 1


def foreign(path: Path, why: str) -> ValueError:
    return ValueError(f"{path} is not a Kubeling store: {why}")


def damaged(path: Path, why: object) -> ValueError:
    return ValueError(f"{path} is damaged: {why}")


def check_version(path: Path, version: int) -> None:
    if version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, which is newer than this Kubeling reads "
            f"({VERSION}); upgrade Kubeling"
        )
    if version < 1:
        raise damaged(path, f"there is no format version {version}")
