"""The `kubeling` command, run as users run it."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

PROJECT = Path(__file__).parents[2]
KUBELING = str(Path(sys.executable).with_name("kubeling"))


def kubeling(*arguments, **options):
    command = [KUBELING, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


@contextmanager
def serving(kubeconfig, *arguments):
    """A running `kubeling serve` that has written `kubeconfig`."""
    command = [KUBELING, "serve", "--write-kubeconfig", kubeconfig, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            assert process.stdout.readline().startswith("export KUBECONFIG="), process.stderr.read()
            yield process
        finally:
            process.kill()
