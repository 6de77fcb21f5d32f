"""Write deploy/policies/crds.yaml from the definitions that the package installs.

python tools/write_policy_definitions.py
"""

from pathlib import Path

from kubeling.domain.codec.yaml import write_yaml
from kubeling.domain.policy.definitions import definitions

TARGET = Path(__file__).parents[1] / "deploy" / "policies" / "crds.yaml"
HEADER = b"# Written by tools/write_policy_definitions.py from domain/policy/definitions.py.\n"

if __name__ == "__main__":
    TARGET.write_bytes(HEADER + b"---\n".join(map(write_yaml, definitions())))
