"""Hold `kubeling check` against a real server's recorded verdicts on sets of manifests.

    python tools/check_against_verdicts.py FOLDER

FOLDER has a subfolder for each set, and beside it SET.expected.json, which maps `FILE#DOCUMENT`
to a verdict whose `code` is 201 if the object was accepted. Policies are left out: `kubeling check`
knows their kinds, which the recorded server did not. `check_kinitiras_policies.py` judges them.
"""

import json
import subprocess
import sys
from pathlib import Path


def document_number(file: Path, line: int) -> int:
    return 1 + sum(text.startswith("---") for text in file.read_text().splitlines()[:line])


def results_by_place(root: Path, sets: list[str]) -> dict[str, dict[str, object]]:
    """The sets are checked together, as they were recorded: one uses another's definitions."""
    command = [Path(sys.executable).with_name("kubeling"), "check", "-o", "json", *sets]
    report = subprocess.run(command, cwd=root, capture_output=True, check=False).stdout
    return {
        f"{result['file']}#{document_number(root / result['file'], result['line'])}": result
        for result in json.loads(report)
    }


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    root = Path(sys.argv[1])
    recordings = {file.name.split(".")[0]: file for file in sorted(root.glob("*.expected.json"))}
    expected = {
        f"{name}/{place}": verdict
        for name, file in recordings.items()
        for place, verdict in json.loads(file.read_text()).items()
    }
    results = results_by_place(root, list(recordings))
    for place, result in results.items():
        if str(result["apiVersion"]).startswith("policy.kcloudlabs.io/"):
            assert expected.pop(place) == {"code": "not served"}, place
    failures = [
        f"FAIL {place}: {results.get(place, {}).get('message') or verdict}"
        for place, verdict in expected.items()
        if results.get(place, {}).get("accepted") != (verdict["code"] == 201)
    ]
    print(*failures, f"{len(expected) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
