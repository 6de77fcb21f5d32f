"""The commands in pipelines, with streams that are closed, full or unread."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.objects import config_map
from support.serving import KUBELING, kubeling

GOOD, BAD = json.dumps(config_map("a")), json.dumps(config_map("Not_a_name"))


def run(arguments, given="", **streams):
    return subprocess.run(
        [KUBELING, *arguments], input=given, stderr=subprocess.PIPE, text=True, **streams
    )


@pytest.mark.parametrize(
    ("arguments", "given", "exit_status"),
    [(["check", "-"], GOOD, 0), (["check", "-o", "json", "-"], BAD, 1), (["--version"], "", 0)],
)
def test_a_reader_that_has_left_does_not_change_the_verdict(arguments, given, exit_status):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as unread:
        done = run(arguments, given, stdout=unread)
    assert (done.returncode, done.stderr) == (exit_status, "")


def test_output_that_cannot_be_written_is_a_failure():
    with Path(os.devnull).open("rb") as read_only:
        done = run(["check", "-"], GOOD, stdout=read_only)
    assert done.returncode == 2
    assert done.stderr == "kubeling: cannot write the output: Bad file descriptor\n"


@pytest.mark.parametrize(
    ("closing", "expected"), [("<&-", (2, "kubeling: no manifest in -\n")), (">&-", (0, ""))]
)
def test_a_stream_may_be_closed(closing, expected):
    command = ["sh", "-c", f'"$0" check - {closing}', KUBELING]
    done = subprocess.run(command, input=GOOD, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == expected


def test_an_empty_namespace_is_the_default_one():
    [entry] = json.loads(kubeling("check", "-n", "", "-o", "json", "-", input=GOOD).stdout)
    assert (entry["accepted"], entry["namespace"]) == (True, "default")


def test_serve_applies_standard_input_and_shows_its_warnings():
    endpoints = json.dumps({"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": "e"}})
    program = (
        "import os, kubeling\n"
        "with kubeling.connect(os.environ['KUBECONFIG']) as served:\n"
        "    print(served.get('endpoints', 'e')['kind'])"
    )
    done = kubeling("serve", "-f", "-", "--", sys.executable, "-c", program, input=endpoints)
    assert (done.returncode, done.stdout) == (0, "Endpoints\n")
    assert done.stderr.startswith("kubeling: v1 Endpoints is deprecated")
