"""What is exported is promised for good, documented, and cheap to import."""

import gc
import re
import subprocess
import sys
from pathlib import Path

import pytest

import kubeling
from support.serving import PROJECT
from support.signatures import signatures

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
EXAMPLES = [
    pytest.param(example, id=f"{page.name}-{number}")
    for page in PAGES
    if page.name != "testing.md"  # Its examples are one file of tests: see test_pytest_plugin.py.
    for number, example in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.S))
]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def python(program, folder=PROJECT):
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_signatures_are_those_that_were_promised():
    """A line of signatures.txt may gain optional parameters, and never change otherwise."""
    assert list(signatures()) == Path(__file__).with_name("signatures.txt").read_text().splitlines()


def test_the_reference_names_every_export_and_every_method_of_a_cluster():
    reference = (PROJECT / "docs" / "api.md").read_text()
    methods = [name for name in dir(kubeling.Cluster) if not name.startswith("_")]
    assert [n for n in [*kubeling.__all__, *methods] if not re.search(rf"`{n}\b", reference)] == []


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_examples_run(example, cluster, tmp_path):
    (tmp_path / "examples").symlink_to(PROJECT / "examples")
    cluster.serve(kubeconfig=tmp_path / "kubeconfig")  # stands for the reader's real cluster
    python(example, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    targets = [(page.parent / (path or page.name), anchor) for path, anchor in links]
    assert [path for path, _ in targets if not path.exists()] == []
    assert [anchor for path, anchor in targets if anchor and anchor not in anchors(path)] == []


def test_the_front_page_leads_to_every_other():
    front, *others = PAGES
    assert [page.name for page in others if f"(docs/{page.name})" not in prose(front)] == []


def test_a_cluster_starts_and_takes_a_deployment_with_no_heavy_import_and_no_thread():
    program = """
import sys, threading, kubeling
sys.path.append("tests")
from support.objects import deployment
kubeling.Cluster().create(deployment("web"))
print(threading.active_count(), *sys.modules)
"""
    threads, *modules = python(program).split()
    heavy = {"asyncio", "cryptography", "httpx", "kubernetes", "re2", "socket", "sqlite3", "yaml"}
    assert (threads, heavy.intersection(modules)) == ("1", set())


def test_the_demo_ends_by_itself():
    assert "DELETED  replicas=5" in python("import runpy; runpy.run_path('examples/demo.py')")


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_opening_a_store_leaves_the_cycle_collector_as_it_was(tmp_path, request, switch):
    request.addfinalizer(gc.enable)
    switch()
    before = gc.isenabled()
    with kubeling.Cluster(path=tmp_path / "state.db") as cluster:
        cluster.list("namespaces")
    assert gc.isenabled() == before
