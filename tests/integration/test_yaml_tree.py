"""A tree of YAML files that people read, edit and keep in git."""

import errno
import os
import shutil
import subprocess
from itertools import count

import pytest
import yaml

import kubeling
from support.journals import cluster_role, contents, latest, refusal, service, version, write
from support.objects import CONFIG_MAPS, config_map, names, widget, widget_definition
from support.serving import kubeling as run

MAPS = "core/v1/configmaps/default"
ROLES = "rbac.authorization.k8s.io/v1/clusterroles"
DEFINITION = "apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com.yaml"
TASKS = "kubekey.kubesphere.io/v1alpha1/tasks"
TASK = """\
apiVersion: kubekey.kubesphere.io/v1alpha1
kind: Task
metadata:
  creationTimestamp: null
  name: t
  namespace: prod
  resourceVersion: "1"
spec: {name: install}
status: {phase: Success}
"""


@pytest.fixture
def tree(tmp_path):
    return tmp_path / "tree"


def objects_in(tree):
    return {k: v for k, v in contents(tree).items() if not k.startswith(".kubeling")}


def files_in(tree):
    return [path for path, text in objects_in(tree).items() if text is not None]


def test_it_holds_just_the_users_objects_as_plain_yaml(tree):
    data = {"a": "on", "b": "0644", "c": "1e3", "d": "two\nlines\n", "y": "2001-01-01"}
    with kubeling.Cluster(path=tree) as cluster:
        made = cluster.create(config_map("a", **data))
        cluster.apply([config_map("gone"), cluster_role("r")])
        cluster.delete("configmap", "gone")
        assert files_in(tree) == [f"{MAPS}/a.yaml", f"{ROLES}/r.yaml"]
    assert yaml.safe_load((tree / MAPS / "a.yaml").read_text()) == made
    with kubeling.Cluster(path=tree) as cluster:
        assert cluster.get("configmap", "a")["data"] == data


def test_awkward_names_get_files_of_their_own(tree):
    long = "x" * 253
    files = {"a": "a", "A": "%41", "s:v": "s%3Av", "nul": "%6Eul", ".a": "%2Ea", "é": "%C3%A9"}
    with kubeling.Cluster(path=tree) as cluster:
        made = [cluster.create(cluster_role(name)) for name in (*files, long, long[:-1] + "y")]
    assert {f"{ROLES}/{name}.yaml" for name in files.values()} < set(files_in(tree))
    for _ in ("as written", "as cloned"):
        with kubeling.Cluster(path=tree) as cluster:
            for role in made:
                found = cluster.get("clusterrole", role["metadata"]["name"])
                assert found["metadata"]["uid"] == role["metadata"]["uid"]
        (tree / ".kubeling/ledger").unlink()


def test_a_name_does_not_take_the_file_that_differs_from_its_own_only_in_case(tree):
    write(tree, f"{ROLES}/Reader.yaml", "rules: []")
    with kubeling.Cluster(path=tree) as cluster:
        cluster.create(cluster_role("reader"))
        cluster.apply(cluster_role("Reader"), force=True)
    assert len({path.lower() for path in files_in(tree)}) == len(files_in(tree)) == 2


def test_each_edit_while_closed_gets_a_new_version_once(tree):
    with kubeling.Cluster(path=tree) as cluster:
        edited, kept, _ = cluster.apply([config_map(n, a="1") for n in ("edited", "kept", "gone")])
        revisions = [latest(cluster)]
    file = tree / MAPS / "edited.yaml"
    for edit in (
        lambda: file.write_text(file.read_text().replace('a: "1"', 'a: "2"')),
        lambda: write(tree, f"{MAPS}/added.yaml", "# mine\ndata: {b: c}\n"),
        (tree / MAPS / "gone.yaml").unlink,
    ):
        edit()
        before = objects_in(tree)
        with kubeling.Cluster(path=tree) as cluster:
            assert latest(cluster) > revisions[-1]
            revisions.append(latest(cluster))
            listed = cluster.list("configmaps")
        with kubeling.Cluster(path=tree) as cluster:
            assert (cluster.list("configmaps"), latest(cluster)) == (listed, revisions[-1])
        assert objects_in(tree) == before
    assert [each["data"] for each in listed] == [{"b": "c"}, {"a": "2"}, {"a": "1"}]
    assert version(listed[0]) > revisions[1] >= version(listed[1]) > revisions[0]
    assert listed[1]["metadata"]["uid"] == edited["metadata"]["uid"] and listed[2] == kept


def test_an_older_text_that_is_put_back_is_a_new_version(tree):
    with kubeling.Cluster(path=tree) as cluster:
        cluster.create(config_map("a", a="1"))
        old = (tree / MAPS / "a.yaml").read_bytes()
        newer = cluster.patch("configmap", "a", {"data": {"a": "2"}})
    write(tree, f"{MAPS}/a.yaml", old)
    write(tree, f"{MAPS}/0.yaml", old.replace(b"name: a\n", b'name: "0"\n'))
    with kubeling.Cluster(path=tree) as cluster:
        copy, found = cluster.list("configmaps")
    assert found["data"] == {"a": "1"} and version(found) > version(newer)
    assert copy["metadata"]["uid"] != found["metadata"]["uid"] == newer["metadata"]["uid"]


def test_a_start_up_object_whose_file_is_removed_is_as_it_began(tree):
    with kubeling.Cluster(path=tree) as cluster:
        first = cluster.get("namespace", "default")["metadata"]
        changed = cluster.patch("namespace", "default", {"metadata": {"labels": {"a": "b"}}})
    (tree / "core/v1/namespaces/default.yaml").unlink()
    with kubeling.Cluster(path=tree) as cluster:
        found = cluster.get("namespace", "default")
    assert version(found) > version(changed)
    assert found["metadata"] | {"resourceVersion": first["resourceVersion"]} == first


def test_git_takes_the_objects_and_the_identity_but_no_key(tree, tmp_path):
    with kubeling.Cluster(path=tree) as cluster:
        cluster.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "a"}})
        target = "/api/v1/namespaces/default/serviceaccounts/a/token"
        headers = {"Content-Type": "application/json"}
        assert cluster.api.send(kubeling.Request("POST", target, "{}", headers)).status == 201
        uid = cluster.get("namespace", "kube-system")["metadata"]["uid"]
    assert (tree / ".kubeling/signing-key.json").exists()
    subprocess.run(["git", "init", "-q"], cwd=tree, check=True)
    subprocess.run(["git", "add", "."], cwd=tree, check=True)
    subprocess.run(
        ["git", "checkout-index", "-a", f"--prefix={tmp_path}/clone/"], cwd=tree, check=True
    )
    own = sorted(each.name for each in (tmp_path / "clone/.kubeling").iterdir())
    assert own == [".gitignore", "cluster.json", "format"]
    with kubeling.Cluster(path=tmp_path / "clone") as cluster:
        assert cluster.get("namespace", "kube-system")["metadata"]["uid"] == uid
        assert names(cluster.list("serviceaccounts")) == ["a"]


def test_a_folder_of_kubekeys_is_served_once_its_type_is_installed(tree):
    write(tree, f"{TASKS}/prod/t.yaml", TASK)
    write(tree, f"{TASKS}/prod/old.yaml-deleted", TASK)
    write(tree, f"{TASKS}/prod/t/variable/host.yaml", "not: an object")
    kubeling.Cluster(path=tree).close()
    tasks = kubeling.Resource(
        "kubekey.kubesphere.io/v1alpha1",
        "Task",
        "tasks",
        status=True,
        prepare=lambda new, old: None if old else new.update(status={"phase": "Pending"}),
        selectable={"spec.name": lambda task: task["spec"]["name"]},
    )
    with kubeling.Cluster(path=tree) as cluster:
        cluster.install(tasks)
        (task,) = cluster.list("tasks", fields="spec.name=install")
        assert task["status"] == {"phase": "Success"} and version(task) > 1
        assert task["metadata"]["uid"] and task["metadata"]["creationTimestamp"]
        assert (tree / TASKS / "prod/t.yaml").read_text() == TASK
        cluster.update(task | {"spec": {"name": "upgrade"}})
    assert "name: upgrade" in (tree / TASKS / "prod/t.yaml").read_text()


def test_objects_wait_for_their_definition_be_it_created_or_written(tree):
    write(tree, "example.com/v1/widgets/default/w.yaml", "spec: {size: 1}")
    with kubeling.Cluster(path=tree) as cluster:
        cluster.create(widget_definition())
        before = cluster.list("widgets")
    assert [each["spec"] for each in before] == [{"size": 1}]
    write(tree, DEFINITION, yaml.safe_dump(widget_definition()))
    with kubeling.Cluster(path=tree) as cluster:
        assert cluster.list("wd") == before


def test_what_is_written_by_hand_gets_what_a_create_would_give_it(tree):
    write(tree, "core/v1/services/shop/s.yaml", yaml.safe_dump(service("s")))
    write(tree, "core/v1/services/shop/t.yaml", yaml.safe_dump(service("t", clusterIP="10.96.0.9")))
    write(tree, "core/v1/services/shop/u.yaml", "spec: {clusterIP: None}")
    write(tree, "core/v1/secrets/shop/s.yaml", "stringData: {a: b}")
    with kubeling.Cluster(path=tree) as cluster:
        s, t, u = (each["spec"] for each in cluster.list("services", namespace="shop"))
        assert (t["clusterIPs"], u["clusterIPs"]) == (["10.96.0.9"], ["None"])
        assert s["ports"][0]["nodePort"] != t["ports"][0]["nodePort"]
        assert cluster.get("ipaddress", s["clusterIP"])["spec"]["parentRef"]["name"] == "s"
        secret = cluster.get("secret", "s", namespace="shop")
        assert (secret["type"], secret["data"]) == ("Opaque", {"a": "Yg=="})
        assert cluster.get("namespace", "shop")["status"] == {"phase": "Active"}


def test_a_custom_object_must_be_well_typed_but_may_break_a_later_rule(tree):
    definition, size = widget_definition(), {"type": "integer", "maximum": 5}
    spec = {
        "type": "object",
        "properties": {"size": size, "hue": {"type": "string", "default": "a"}},
    }
    schema = {"type": "object", "properties": {"spec": spec}}
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema
    write(tree, DEFINITION, yaml.safe_dump(definition))
    write(tree, "example.com/v1/widgets/default/a.yaml", "spec:\n  size: 9\n  sise: 1\n")
    write(tree, "example.com/v1/widgets/default/b.yaml", "spec:\n  size: big\n")
    with kubeling.Cluster(path=tree) as cluster:
        assert [each["spec"] for each in cluster.list("widgets")] == [{"size": 9, "hue": "a"}]
        assert "b.yaml, line 2: spec.size" in str(refusal(cluster.get, "widget", "b"))


def test_a_bad_service_keeps_its_address_and_its_uid_until_it_is_mended(tree):
    with kubeling.Cluster(path=tree) as cluster:
        made = cluster.create(service("s"))
    file = tree / "core/v1/services/default/s.yaml"
    file.write_text("[")
    with kubeling.Cluster(path=tree) as cluster:
        rival = service("t", clusterIP=made["spec"]["clusterIP"])
        assert "already allocated" in str(refusal(cluster.create, rival))
    file.write_text(yaml.safe_dump({"spec": made["spec"]}))
    with kubeling.Cluster(path=tree) as cluster:
        assert cluster.get("service", "s")["metadata"]["uid"] == made["metadata"]["uid"]


@pytest.mark.parametrize("is_first_edited", [False, True])
def test_copies_of_a_service_get_addresses_and_ports_of_their_own(tree, caplog, is_first_edited):
    def held(each):
        return each["spec"]["clusterIP"], each["spec"]["ports"][0]["nodePort"]

    with kubeling.Cluster(path=tree) as cluster:
        first = cluster.create(service("m", type="NodePort"))
    for name in "amz" if is_first_edited else "az":
        file = tree / f"core/v1/services/default/{name}.yaml"
        file.write_text(yaml.safe_dump({"spec": first["spec"]}))
    with kubeling.Cluster(path=tree) as cluster:
        found = {name: held(cluster.get("service", name)) for name in "amz"}
        for name, (address, _) in found.items():
            assert cluster.get("ipaddress", address)["spec"]["parentRef"]["name"] == name
    assert found["m"] == held(first)
    assert len({claim for both in found.values() for claim in both}) == 6
    assert f"default/a cannot keep {held(first)[0]}, {held(first)[1]}" in caplog.text
    with kubeling.Cluster(path=tree) as cluster:
        assert {name: held(cluster.get("service", name)) for name in "amz"} == found


@pytest.mark.parametrize("tail", [b'[999,"core/v1/conf', b"\0" * 300 + b"false]\n"])
def test_a_ledger_that_a_crash_has_cut_is_read_up_to_the_cut(tree, tail):
    with kubeling.Cluster(path=tree) as cluster:
        made = [cluster.create(config_map("a"))]
    with (tree / ".kubeling/ledger").open("ab") as ledger:
        ledger.write(tail)
    with kubeling.Cluster(path=tree) as cluster:
        made.append(cluster.create(config_map("b")))
    with kubeling.Cluster(path=tree) as cluster:
        assert cluster.list("configmaps") == made


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffdata:\r\n  a: b\r\n",
        "data: {a: b}".encode("utf-16"),
        "---\ndata: {a: b}\n---\n# the end\n",
        '{"data": {"a": "b"}, "metadata": {"resourceVersion": 7, "creationTimestamp": null}}',
    ],
)
def test_a_file_is_read_however_it_was_saved(tree, text):
    write(tree, f"{MAPS}/a.yaml", text)
    with kubeling.Cluster(path=tree) as cluster:
        assert cluster.get("configmap", "a")["data"] == {"a": "b"}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("data:\n  a: b\n c: d\n", 3, "did not find expected key"),
        ("", 1, "holds no object"),
        ("- a\n", 1, "holds no object"),
        ("kind: ConfigMap\nmetadata: 3\n", 2, "not a mapping"),
        ("data:\n  a: b\n  a: c\n", 3, "given twice"),
        ("data: {}\n---\ndata: {}\n", 2, "more follows"),
        ("data: {}\nmetadata:\n  name: other\n", 3, "path says 'bad'"),
        ("metadata:\n  name: bad\n  namespace: other\n", 3, "path says 'default'"),
        ("data: {}\napiVersion: apps/v1\n", 2, "path says 'v1'"),
        ("data: {}\nkind: Secret\n", 2, "path says 'ConfigMap'"),
        ("kind: ConfigMap\ndata:\n  z: ok\n  a: 1\n", 4, "cannot unmarshal number"),
        ("metadata:\n  finalizers:\n  - a/b\n  - on\n", 4, "cannot unmarshal bool"),
        ("kind: ConfigMap\ndata:\n  a b: c\n", 3, "a valid config key"),
        (b"data:\n  a: \xff\n", 2, "UTF-8"),
    ],
)
def test_a_bad_file_is_reported_left_out_and_never_overwritten(tree, caplog, text, line, cause):
    file = write(tree, f"{MAPS}/bad.yaml", text)
    write(tree, f"{MAPS}/good.yaml", "data: {}")
    before, place = objects_in(tree), f"{file}, line {line}: "
    for _ in range(2):
        with kubeling.Cluster(path=tree) as cluster:
            assert names(cluster.list("configmaps")) == ["good"]
            listing = cluster.api.send(kubeling.Request("GET", CONFIG_MAPS))
            assert place in listing.headers["Warning"] and place in caplog.text
            for error in (
                refusal(cluster.get, "configmap", "bad"),
                refusal(cluster.create, config_map("bad")),
                refusal(cluster.create, config_map("bad"), dry_run=True),
                refusal(cluster.apply, config_map("bad")),
                refusal(cluster.delete, "configmap", "bad"),
            ):
                assert error.code == 500 and place in str(error) and cause in str(error)
    assert objects_in(tree) == before


@pytest.mark.parametrize(
    ("path", "target", "cause"),
    [
        ("core/v1/configmaps/a.yaml", "/api/v1/configmaps", "belongs in a namespace's folder"),
        ("core/v1/nodes/default/a.yaml", "/api/v1/nodes", "belongs in no namespace's folder"),
        ("events.k8s.io/v1/events/a/a.yaml", "/apis/events.k8s.io/v1/events", "the folder of v1"),
        ("apps/v9/deployments/default/a.yaml", "/apis/apps/v1/deployments", "has no deployments"),
        ("apps/v1/deployments/default/a.yaml", "/apis/apps/v1/deployments", "Required value"),
    ],
)
def test_a_file_that_does_not_fit_its_type_is_left_out(tree, path, target, cause):
    write(tree, path, "metadata: {name: a}")
    with kubeling.Cluster(path=tree) as cluster:
        response = cluster.api.send(kubeling.Request("GET", target))
    assert b'"items":[]' in response.body and cause in response.headers["Warning"]


def test_serve_reports_bad_and_misplaced_files(tree):
    write(tree, f"{MAPS}/a.yaml", "a: [")
    write(tree, f"{MAPS}/b.yml", "data: {}")
    done = run("serve", "--data", tree, "--", "true")
    assert done.returncode == 0
    assert "a.yaml, line 2: " in done.stderr and "b.yml is ignored" in done.stderr


def test_an_edit_behind_the_owners_back_is_kept_beside_the_file(tree, caplog):
    with kubeling.Cluster(path=tree) as cluster:
        cluster.create(config_map("a"))
        for text, method, body in (
            ("first", "PATCH", '{"data":{"a":"b"}}'),
            ("second", "DELETE", ""),
        ):
            write(tree, f"{MAPS}/a.yaml", text)
            headers = {"Content-Type": "application/merge-patch+json"}
            response = cluster.api.send(kubeling.Request(method, f"{CONFIG_MAPS}/a", body, headers))
            assert response.status == 200 and "a.yaml-conflict" in response.headers["Warning"]
        write(tree, f"{MAPS}/b.yaml", "third")
        cluster.create(config_map("b"))
    kept = {file.name: file.read_text() for file in tree.rglob("*conflict*")}
    assert kept == {
        "a.yaml-conflict": "first",
        "a.yaml-conflict-2": "second",
        "b.yaml-conflict": "third",
    }
    assert "was edited while the cluster was open" in caplog.text


def test_no_link_leads_out_of_the_folder(tree, tmp_path):
    outside = write(tmp_path, "outside/a.yaml", "data: {a: b}")
    kubeling.Cluster(path=tree).close()
    (tree / MAPS).mkdir(parents=True)
    (tree / MAPS / "a.yaml").symlink_to(outside)
    (tree / MAPS).with_name("kube-public").symlink_to(outside.parent)
    with kubeling.Cluster(path=tree) as cluster:
        assert cluster.list("configmaps") == []
        (tree / MAPS / "late.yaml").symlink_to(outside)
        for obj in (config_map("a"), config_map("late"), config_map("a", namespace="kube-public")):
            error = refusal(cluster.create, obj)
            assert error.code == 500 and "symbolic link" in str(error)
    assert contents(outside.parent) == {"a.yaml": b"data: {a: b}"}


def moved_definition():
    definition = widget_definition()
    (v1,) = definition["spec"]["versions"]
    definition["spec"]["versions"] = [v1 | {"storage": False}, v1 | {"name": "v2"}]
    return definition


def test_an_object_follows_its_storage_version_even_through_a_crash(tree, tmp_path):
    old, new = (f"example.com/{each}/widgets/default/w.yaml" for each in ("v1", "v2"))
    with kubeling.Cluster(path=tree) as cluster:
        cluster.apply([widget_definition(), widget("w", size=1)])
        cluster.apply(moved_definition())
        crashed = shutil.copytree(tree, tmp_path / "crashed")
        cluster.apply(widget("w", size=2))
    write(crashed, new, (tree / new).read_bytes())
    for path in (tree, crashed):
        with kubeling.Cluster(path=path) as cluster:
            assert cluster.get("widget", "w")["spec"] == {"size": 2}
        assert not (path / old).exists()
    write(tree, old, "spec: {size: 3}")
    with kubeling.Cluster(path=tree) as cluster:
        assert "holds the same object" in str(refusal(cluster.get, "widget", "w"))


@pytest.mark.parametrize("call", ["open", "write", "fsync", "replace", "mkdir", "unlink"])
def test_a_write_that_fails_at_any_step_changes_no_file(tree, monkeypatch, call):
    real = getattr(os, call)
    requests = (
        lambda cluster: cluster.create(config_map("a")),
        lambda cluster: cluster.patch("configmap", "a", {"data": {"a": "b"}}),
        lambda cluster: cluster.delete("configmap", "a"),
    )

    def failing_once(calls):
        def stand_in(*arguments, **options):
            if next(calls) == 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments, **options)

        return stand_in

    failures = 0
    for request in requests:
        with kubeling.Cluster(path=tree) as cluster:
            before = objects_in(tree), cluster.list("configmaps"), latest(cluster)
            for step in count():
                with monkeypatch.context() as patch:
                    patch.setattr(os, call, failing_once(count(-step)))
                    try:
                        request(cluster)
                        break
                    except kubeling.ApiError as error:
                        assert error.code == 500 and "No space left" in str(error)
                failures += 1
                assert (objects_in(tree), cluster.list("configmaps"), latest(cluster)) == before
            listed = cluster.list("configmaps"), latest(cluster)
        with kubeling.Cluster(path=tree) as cluster:
            assert (cluster.list("configmaps"), latest(cluster)) == listed
    assert failures
