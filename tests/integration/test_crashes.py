"""`KILLS=200 pytest tests/integration/test_crashes.py` is the long version."""

import json
import os
import subprocess
import sys

from support import crashing
from support.journals import each_store

KILLS = int(os.environ.get("KILLS", "12"))


@each_store
def test_a_killed_writer_loses_no_acknowledged_write_and_tears_none(tmp_path, store):
    command = [sys.executable, crashing.__file__, tmp_path / store, str(KILLS)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    tally = json.loads(done.stdout)
    assert tally["kills"] == KILLS and tally["acknowledged"] > KILLS
