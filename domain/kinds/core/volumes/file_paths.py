"""The rules for paths on a node and inside a volume."""

from ....objects.field_errors import FieldError, invalid


def no_backsteps(path: str, file: str) -> list[FieldError]:
    if ".." in file and ".." in file.split("/"):
        return [invalid(path, file, "must not contain '..'")]
    return []


def descending(path: str, file: str) -> list[FieldError]:
    """`file` stays below the folder that it starts from."""
    absolute = [invalid(path, file, "must be a relative path")] if file.startswith("/") else []
    return absolute + no_backsteps(path, file)


def unreserved(path: str, file: str) -> list[FieldError]:
    """As `descending`, and clear of the names that the kubelet keeps for itself."""
    errors = descending(path, file)
    if file.startswith("..") and not file.startswith("../"):
        errors.append(invalid(path, file, "must not start with '..'"))
    return errors


def is_root(file: str) -> bool:
    depth = 0
    for step in file.split("/"):
        depth = max(depth - 1, 0) if step == ".." else depth + (step not in ("", "."))
    return file.startswith("/") and depth == 0
