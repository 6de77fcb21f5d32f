"""What both journals promise, and how each refuses a path."""

import errno
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import kubeling
from kubeling import Change, Key, Snapshot
from kubeling.app.wiring.journals import open_journal
from support.journals import Notebook, contents, each_store, latest, refusal, write
from support.objects import config_map, names
from support.serving import kubeling as run
from support.serving import serving

KEY = Key("example.com", "widgets", "shop", "a")
NOTE = Key("", "", "", "cluster")


def body(revision, version="v1", **spec):
    metadata = {"name": "a", "namespace": "shop", "resourceVersion": str(revision), "uid": "u"}
    obj = {"apiVersion": f"example.com/{version}", "kind": "Widget", "metadata": metadata}
    return json.dumps(obj | {"spec": spec}).encode()


def after(path, *changes):
    with open_journal(path, None) as journal:
        assert journal.load() == Snapshot({}, 0)
        for change in changes:
            assert journal.record(change) is None
    with open_journal(path, None) as journal:
        snapshot = journal.load()
    return {key: json.loads(text) for key, text in snapshot.entries.items()}, snapshot.revision


def refused(folder, path, error=ValueError, **options):
    before = contents(folder)
    with pytest.raises(error) as raised:
        kubeling.Cluster(path=path, **options)
    assert contents(folder) == before
    return str(raised.value)


def filled(path, count=1):
    with kubeling.Cluster(path=path) as cluster:
        for number in range(count):
            cluster.create(config_map(f"c{number}", text="precious " * 200))
    return path


@each_store
class TestTheContract:
    def test_the_latest_body_comes_back(self, tmp_path, store):
        changes = Change(KEY, 2, body(2, size=1)), Change(KEY, 5, body(5, size=2))
        assert after(tmp_path / store, *changes) == ({KEY: json.loads(body(5, size=2))}, 5)

    def test_a_deleted_object_still_counts_toward_the_revision(self, tmp_path, store):
        assert after(tmp_path / store, Change(KEY, 1, body(1)), Change(KEY, 2, None)) == ({}, 2)

    def test_a_missing_key_may_be_removed(self, tmp_path, store):
        assert after(tmp_path / store, Change(KEY, 3, None)) == ({}, 3)

    def test_an_object_is_one_entry_whatever_its_version(self, tmp_path, store):
        changes = Change(KEY, 1, body(1)), Change(KEY, 2, body(2, "v2"))
        assert after(tmp_path / store, *changes) == ({KEY: json.loads(body(2, "v2"))}, 2)

    def test_a_note_is_kept_and_counts_toward_the_revision(self, tmp_path, store):
        assert after(tmp_path / store, Change(NOTE, 9, b'{"a":1}')) == ({NOTE: {"a": 1}}, 9)

    def test_a_closed_journal_records_nothing(self, tmp_path, store):
        with open_journal(tmp_path / store, None) as journal:
            journal.load()
        with pytest.raises(OSError, match="is not open"):
            journal.record(Change(KEY, 1, body(1)))

    def test_everything_is_private_to_its_owner(self, tmp_path, store):
        with kubeling.Cluster(path=tmp_path / "new" / store) as cluster:
            cluster.create(config_map("a"))
            modes = {(p.is_dir(), p.stat().st_mode & 0o777) for p in tmp_path.rglob("*")}
        assert modes == {(True, 0o700), (False, 0o600)}


@each_store
class TestOneOwner:
    def test_a_second_opener_in_the_same_process_is_told_the_owner(self, tmp_path, store):
        link = tmp_path / "links" / store
        with kubeling.Cluster(path=tmp_path / "data" / store) as owner:
            link.parent.mkdir()
            link.symlink_to(tmp_path / "data" / store)
            with pytest.raises(BlockingIOError, match=f"in use by process {os.getpid()} "):
                kubeling.Cluster(path=link)
            owner.create(config_map("a"))
        with kubeling.Cluster(path=link) as second:
            assert names(second.list("configmaps")) == ["a"]

    def test_the_lock_leads_to_the_owners_server_and_dies_with_it(self, tmp_path, store):
        path, kubeconfig = tmp_path / store, tmp_path / "kubeconfig"
        with serving(kubeconfig, "--data", path) as owner:
            second = run("serve", "--data", path)
            assert second.returncode == 2
            assert f"in use by process {owner.pid} " in second.stderr
            assert str(kubeconfig) in second.stderr
        kubeling.Cluster(path=path).close()

    def test_a_forked_child_cannot_write_and_leaves_the_lock_alone(self, tmp_path, store):
        program = f"""if True:
            import os, kubeling
            cluster = kubeling.Cluster(path={str(tmp_path / store)!r})
            if not os.fork():
                try:
                    cluster.create({config_map("child")!r})
                except kubeling.ApiError as error:
                    print(error.code, flush=True)
                cluster.close()
                os._exit(0)
            os.wait()
            cluster.create({config_map("parent")!r})
            try:
                kubeling.Cluster(path={str(tmp_path / store)!r})
            except BlockingIOError:
                print("held", flush=True)
            os._exit(0)
        """
        assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"500", b"held"]
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            assert names(cluster.list("configmaps")) == ["parent"]

    def test_a_failed_start_lets_go(self, tmp_path, store):
        with pytest.raises(ValueError, match="nonsense") as _kept_alive:
            kubeling.Cluster(path=tmp_path / store, services={"nonsense": "https://a.invalid"})
        kubeling.Cluster(path=tmp_path / store).close()


@each_store
def test_a_read_only_store_is_served_and_each_write_is_500(tmp_path, store, monkeypatch):
    path, real_open = filled(tmp_path / store), os.open
    before = contents(tmp_path)

    def read_only(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    def guarded(file, flags, *rest, **options):
        writes = flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
        return (read_only if writes else real_open)(file, flags, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", guarded)
        for name in ("mkdir", "unlink", "replace"):
            patch.setattr(os, name, read_only)
        with kubeling.Cluster(path=path) as cluster:
            revision = latest(cluster)
            for error in (
                refusal(cluster.create, config_map("b")),
                refusal(cluster.delete, "configmap", "c0"),
            ):
                assert error.code == 500 and "Read-only file system" in str(error)
            assert (names(cluster.list("configmaps")), latest(cluster)) == (["c0"], revision)
    assert contents(tmp_path) == before


@each_store
def test_a_write_that_outgrows_the_disk_changes_nothing(tmp_path, store):
    """A limit on the size of files binds root too, and fails a write part of the way through."""
    program = f"""if True:
        import resource, kubeling
        cluster = kubeling.Cluster(path={str(filled(tmp_path / store))!r})
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        try:
            cluster.patch("configmap", "c0", {{"data": {{"text": "x" * 500_000}}}})
        except kubeling.ApiError as error:
            print(error.code, "could not be stored" in str(error))
        cluster.create({config_map("small")!r})
    """
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"500", b"True"]
    with kubeling.Cluster(path=tmp_path / store) as cluster:
        assert names(cluster.list("configmaps")) == ["c0", "small"]
        assert cluster.get("configmap", "c0")["data"]["text"].startswith("precious")


class TestPaths:
    @pytest.mark.parametrize(
        ("name", "format_", "is_file"),
        [
            ("a.db", None, True),
            ("a.sqlite", None, True),
            ("a.SQLITE3", None, True),
            ("a", None, False),
            ("a.bin", "sqlite", True),
            ("a.d", "yaml", False),
            ("what? #1 100%.db", None, True),
        ],
    )
    def test_the_name_picks_the_format(self, tmp_path, name, format_, is_file):
        kubeling.Cluster(path=str(tmp_path / name), format=format_).close()
        assert [(p.name, p.is_file()) for p in tmp_path.iterdir()] == [(name, is_file)]

    def test_an_existing_folder_is_a_tree_and_an_empty_file_is_taken(self, tmp_path):
        (tmp_path / "v1.2" / ".git").mkdir(parents=True)
        for path in (tmp_path / "v1.2", write(tmp_path, "a.db", "")):
            with kubeling.Cluster(path=filled(path)) as cluster:
                assert names(cluster.list("configmaps")) == ["c0"]

    def test_arguments_that_make_no_sense_are_refused(self, tmp_path):
        assert "cannot tell the format" in refused(tmp_path, tmp_path / "state.yaml")
        assert "not 'json'" in refused(tmp_path, tmp_path / "a", format="json")
        assert "is no path" in refused(tmp_path, "")
        assert "needs a path" in refused(tmp_path, None, format="yaml")
        assert "not both" in refused(tmp_path, tmp_path / "a", journal=Notebook())

    @pytest.mark.parametrize(
        ("file", "path", "cause"),
        [
            ("a.db", "a.db", "not a SQLite database"),
            ("a.db/x", "a.db", "it is a folder"),
            ("a", "a", "not a folder"),
            ("a/notes.txt", "a", "it holds notes.txt"),
            ("a/deploy/overlays/prod/app.yaml", "a", "it holds deploy/overlays"),
        ],
    )
    def test_a_foreign_path_is_left_untouched(self, tmp_path, file, path, cause):
        write(tmp_path, file, "somebody's work")
        assert cause in refused(tmp_path, tmp_path / path)

    def test_another_programs_database_is_left_untouched(self, tmp_path):
        with closing(sqlite3.connect(tmp_path / "a.db")) as database:
            database.execute("CREATE TABLE entries (a)")
        assert "another program" in refused(tmp_path, tmp_path / "a.db")

    def test_a_newer_format_is_left_untouched(self, tmp_path):
        with closing(sqlite3.connect(filled(tmp_path / "a.db"))) as database:
            database.execute("PRAGMA user_version = 2")
        write(filled(tmp_path / "tree"), ".kubeling/format", "kubeling tree 2\nand more\n")
        for name in ("a.db", "tree"):
            assert "format version 2, which is newer" in refused(tmp_path, tmp_path / name)

    @pytest.mark.parametrize(
        "spoil",
        [
            lambda data: data[:50],
            lambda data: data[: len(data) // 2],
            lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
            lambda data: data.replace(b"precious", b"previous", 1),
        ],
    )
    def test_a_damaged_database_is_left_untouched(self, tmp_path, spoil):
        path = filled(tmp_path / "a.db", 20)
        path.write_bytes(spoil(path.read_bytes()))
        assert "a.db is damaged" in refused(tmp_path, path)

    @pytest.mark.parametrize("name", ["format", "ledger", "cluster.json"])
    @pytest.mark.parametrize("text", ["<<<<<<< HEAD\n", "{}\n"])
    def test_a_trees_own_damaged_file_is_left_untouched(self, tmp_path, name, text):
        write(filled(tmp_path / "tree"), f".kubeling/{name}", text)
        assert "is damaged" in refused(tmp_path, tmp_path / "tree")
