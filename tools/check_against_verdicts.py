"""Hold `kubeling check` against a real server's recorded verdicts on sets of manifests.

    python tools/check_against_verdicts.py FOLDER

FOLDER has a subfolder for each set, and beside it SET.expected.json, which maps `FILE#DOCUMENT`
to a verdict whose `code` is 201 if the object was accepted.
"""

import json
import subprocess
import sys
from pathlib import Path


def document_number(file: Path, line: int) -> int:
    return 1 + sum(text.startswith("---") for text in file.read_text().splitlines()[:line])


def disagreements(folder: Path, expected: dict[str, dict[str, object]]) -> list[str]:
    command = [Path(sys.executable).with_name("kubeling"), "check", "-o", "json", folder]
    results = {}
    for result in json.loads(subprocess.run(command, capture_output=True, check=False).stdout):
        file = Path(result["file"])
        results[f"{file.relative_to(folder)}#{document_number(file, result['line'])}"] = result
    return [
        f"FAIL {folder.name}/{place}: {results.get(place, {}).get('message') or verdict}"
        for place, verdict in expected.items()
        if results.get(place, {}).get("accepted") != (verdict["code"] == 201)
    ]


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    total, failures = 0, []
    for recording in sorted(Path(sys.argv[1]).glob("*.expected.json")):
        expected = json.loads(recording.read_text())
        total += len(expected)
        failures += disagreements(recording.with_name(recording.name.split(".")[0]), expected)
    print(*failures, f"{total - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures or not total else 0


if __name__ == "__main__":
    sys.exit(main())
