"""The three kinds of patch that lead from one object to another. `style` picks among spellings."""

from .changes import DROP, changed, find


def merge_patch(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    patch = {key: None for key in old if key not in new}
    return patch | {k: merge_patch(old.get(k), v) for k, v in new.items() if old.get(k, DROP) != v}


def json_patch(old, changes, style):
    patch = []
    for change in changes:
        path, value = change
        while value is not DROP and len(path) > 1 and find(old, path[:-1]) is DROP and style % 7:
            path, value = path[:-1], [value] if isinstance(path[-1], int) else {path[-1]: value}
        pointer = "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in path)
        before = find(old, path)
        if before is not DROP and style % 5 == 0:
            patch.append({"op": "test", "path": pointer, "value": before if style % 4 else "no"})
        if value is DROP:
            patch.append({"op": "remove", "path": pointer})
        elif before is DROP and isinstance(path[-1], int) and style % 2:
            patch.append({"op": "add", "path": pointer.rpartition("/")[0] + "/-", "value": value})
        else:
            verb = "add" if before is DROP or style % 3 == 0 else "replace"
            patch.append({"op": verb, "path": pointer, "value": value})
        old = changed(old, [change])
    return patch


def strategic_patch(old, new, shape, style):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    patch = {key: None for key in old if key not in new}
    for key, value in new.items():
        before, child = old.get(key, DROP), shape.child(key)
        if before == value:
            continue
        strategy = child.schema.get("x-kubernetes-patch-strategy", "")
        if "merge" in strategy and isinstance(before, list) and isinstance(value, list):
            patch |= _list_patch(key, before, value, child, style)
        elif isinstance(value, dict) and key != "metadata" and style % 11 == 0:
            patch[key] = value | {"$patch": "replace"}
        else:
            patch[key] = strategic_patch(before, value, child, style)
            if "retainKeys" in strategy and isinstance(patch[key], dict) and style % 2:
                patch[key] = patch[key] | {"$retainKeys": sorted(value)}
    return patch


def _list_patch(field, old, new, shape, style):
    key = shape.schema.get("x-kubernetes-patch-merge-key")
    if key is None:
        gone = [item for item in old if item not in new]
        return {field: new} | ({f"$deleteFromPrimitiveList/{field}": gone} if gone else {})
    if any(find(item, (key,)) is DROP for item in old + new):
        return {field: new}
    if style % 7 == 0:
        return {field: [*new, {"$patch": "replace"}]}
    items = []
    for item in new:
        before = next((other for other in old if other[key] == item[key]), {})
        if before != item:
            items.append(strategic_patch(before, item, shape.child(0), style) | {key: item[key]})
    kept = [item[key] for item in new]
    items += [{key: item[key], "$patch": "delete"} for item in old if item[key] not in kept]
    order = {f"$setElementOrder/{field}": [{key: value} for value in kept]}
    return {field: items} | (order if style % 3 == 0 else {})
