"""The Go structs behind the hash of a pod template, against the real program."""

import subprocess
import sys

from support.serving import PROJECT


def test_the_layout_is_what_the_real_program_holds(tools):
    script = PROJECT / "tools" / "derive_template_layout.py"
    derived = subprocess.check_output([sys.executable, script, tools / "kube-apiserver"], text=True)
    assert derived == (PROJECT / "domain" / "controllers" / "template_layout.py").read_text()
