"""`kubeling export` and `kubeling import`."""

import json
import shutil

import pytest

import kubeling
from kubeling.app.cli.main import main
from kubeling.app.moving import reading
from support.moving import assert_arrived, fill, service
from support.objects import config_map, names

DEFINITION = "apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com.yaml"
SHOP, SETTINGS = "core/v1/namespaces/shop.yaml", "core/v1/configmaps/shop/settings.yaml"
WIDGET, ELSEWHERE = (
    "example.com/v1/widgets/shop/w.yaml",
    "core/v1/configmaps/default/elsewhere.yaml",
)
ROLE = "rbac.authorization.k8s.io/v1/clusterroles/shop%3A%52eader.yaml"
IN_SHOP = {
    *(DEFINITION, SHOP, SETTINGS, WIDGET),
    "apps/v1/deployments/shop/web.yaml",
    "batch/v1/jobs/shop/once.yaml",
    "core/v1/services/shop/web.yaml",
}


def run(*arguments):
    return main(list(map(str, arguments)))


def files(folder):
    return {each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file()}


def put(folder, path, text):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text(text)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "state.db"
    with kubeling.Cluster(path=path) as cluster:
        fill(cluster)
    assert run("export", "--data", path, path.with_name("tree")) == 0
    return path


@pytest.fixture
def tree(store, tmp_path):
    return shutil.copytree(store.with_name("tree"), tmp_path / "tree")


@pytest.fixture
def target(cluster):
    return "--kubeconfig", cluster.serve().kubeconfig


def test_an_export_is_private_and_holds_only_what_was_added(store):
    tree = store.with_name("tree")
    assert files(tree) == IN_SHOP | {ELSEWHERE, ROLE}
    assert {each.stat().st_mode & 0o777 for each in (tree, *tree.rglob("*"))} == {0o600, 0o700}


def test_an_export_can_be_opened_as_a_store(tree):
    with kubeling.Cluster(path=tree) as cluster:
        assert_arrived(cluster)


@pytest.mark.parametrize("name", ["copy.db", "copy"])
def test_objects_arrive_in_a_store_and_the_tree_is_left_alone(tree, tmp_path, name):
    before = files(tree)
    assert run("import", "--data", tmp_path / name, tree) == 0
    with kubeling.Cluster(path=tmp_path / name) as cluster:
        assert_arrived(cluster)
    assert files(tree) == before


def test_objects_go_to_a_cluster_and_back_page_by_page(
    tree, cluster, target, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(reading, "PAGE", 3)
    for flags in ((), (), ("--overwrite",)):
        assert run("import", *target, tree, *flags) == 0
        assert_arrived(cluster)
    assert capsys.readouterr().out.count("0 imported, 9 already there, 0 failed") == 2
    assert run("export", *target, tmp_path / "back") == 0
    assert files(tmp_path / "back") == files(tree)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("-n shop", IN_SHOP),
        ("-n default", {ELSEWHERE}),
        ("-r wd", {DEFINITION, SHOP, WIDGET}),
        ("-r cm -r ClusterRole -n shop", {SHOP, SETTINGS, ROLE}),
    ],
)
def test_a_choice_brings_the_definitions_and_namespaces_that_it_needs(
    store, tree, tmp_path, choice, expected
):
    assert run("export", "--data", store, tmp_path / "out", *choice.split()) == 0
    assert run("import", "--data", tmp_path / "part.db", tree, *choice.split()) == 0
    assert run("export", "--data", tmp_path / "part.db", tmp_path / "in") == 0
    assert files(tmp_path / "out") == files(tmp_path / "in") == expected


def test_a_file_that_differs_is_replaced_only_on_request(store, tree, capsys):
    (tree / SETTINGS).write_text("mine")
    (tree / WIDGET).unlink()
    assert run("export", "--data", store, tree) == 1
    assert ((tree / SETTINGS).read_text(), (tree / WIDGET).exists()) == ("mine", True)
    assert "settings.yaml: it exists and differs" in capsys.readouterr().err
    assert run("export", "--data", store, tree, "--overwrite") == 0
    assert "0644" in (tree / SETTINGS).read_text()


def test_an_object_that_differs_is_replaced_only_on_request(tree, cluster, target):
    put(tree, ELSEWHERE, "data: {a: theirs}")
    cluster.create(config_map("elsewhere", a="mine"))
    assert run("import", *target, tree) == 1
    assert cluster.get("cm", "elsewhere")["data"] == {"a": "mine"}
    assert run("import", *target, tree, "--overwrite") == 0
    assert cluster.get("cm", "elsewhere")["data"] == {"a": "theirs"}


def test_a_replaced_object_keeps_what_its_cluster_gave_it(tree, cluster, target):
    cluster.create(service("squatter", clusterIP="10.96.0.77"))
    assert run("import", *target, tree) == 0
    for resource, name in (("svc", "web"), ("job", "once")):
        cluster.patch(resource, name, {"metadata": {"labels": {"a": "b"}}}, namespace="shop")
    assert run("import", *target, tree, "--overwrite") == 0
    assert cluster.list("svc", labels="a") == cluster.list("jobs", labels="a") == []


def test_failures_are_listed_and_the_rest_goes_on(tree, cluster, target, capsys):
    bad = {
        "core/v1/configmaps/shop/broken.yaml": "a: [",
        "core/v1/configmaps/shop/typo.yaml": "dta: {}",
        "core/v1/configmaps/homeless.yaml": "data: {}",
        "core/v1/configmaps/shop/odd.yaml": "metadata: {ownerReferences: 1, labels: 2}",
        "core/v1/stray.yaml": "a: b",
        "other.example/v1/things/shop/unknown.yaml": "kind: Thing",
    }
    for path, text in bad.items():
        put(tree, path, text)
    assert run("import", *target, tree) == 1
    complaints = capsys.readouterr().err
    assert complaints.count("failed: ") == len(bad)
    assert all(path.rpartition("/")[2].removesuffix(".yaml") in complaints for path in bad)
    assert_arrived(cluster)


def test_what_cannot_be_kept_is_noted(tree, cluster, target, capsys):
    cluster.create(service("squatter", clusterIP="10.96.0.77"))
    (tree / WIDGET).unlink()
    (tree / SHOP).unlink()
    assert run("import", *target, tree) == 0
    assert "ownerReferences" not in cluster.get("cm", "settings", namespace="shop")["metadata"]
    notes = capsys.readouterr().err
    assert all(each in notes for each in ("no Widget w", "a new one", "namespaces shop: created"))


def test_a_volume_stays_bound_and_a_later_limit_changes_nothing(cluster, target, tmp_path):
    modes, size = {"accessModes": ["ReadWriteOnce"]}, {"storage": 1}
    claim = {"namespace": "default", "name": "c", "uid": "old"}
    volume = {"capacity": size, "hostPath": {"path": "/a"}, "claimRef": claim}
    limit = {"type": "PersistentVolumeClaim", "min": {"storage": 9}}
    specs = {
        "persistentvolumes/a": modes | volume,
        "persistentvolumeclaims/default/c": modes | {"resources": {"requests": size}},
        "limitranges/default/a": {"limits": [limit]},
    }
    for path, spec in specs.items():
        put(tmp_path, f"core/v1/{path}.yaml", json.dumps({"spec": spec}))
    assert run("import", *target, tmp_path) == 0
    assert (
        cluster.get("pv", "a")["spec"]["claimRef"]["uid"]
        == cluster.get("pvc", "c")["metadata"]["uid"]
    )


def test_objects_of_a_type_defined_in_code_are_exported(tmp_path):
    put(tmp_path / "store", "code.example/v1/tasks/default/a.yaml", "kind: Task")
    put(tmp_path / "store", "code.example/v1/tasks/default/bad.yaml", "[")
    assert run("export", "--data", tmp_path / "store", tmp_path / "out", "-r", "task") == 1
    assert files(tmp_path / "out") == {"code.example/v1/tasks/default/a.yaml"}


def test_objects_of_a_type_defined_in_code_arrive_in_a_store(tmp_path, capsys):
    owner = "{apiVersion: code.example/v1, kind: Book, name: b, uid: old}"
    task = f"{{kind: Task, metadata: {{ownerReferences: [{owner}]}}, status: {{phase: Done}}}}"
    put(tmp_path / "in", "code.example/v1alpha1/tasks/shop/a.yaml", task)
    put(tmp_path / "in", "code.example/v1/books/shop/b.yaml", "kind: Book")
    for _ in range(2):
        assert run("import", "--data", tmp_path / "a.db", tmp_path / "in") == 0
    assert "tasks.code.example: kept unchecked" in capsys.readouterr().err
    with kubeling.Cluster(path=tmp_path / "a.db") as cluster:
        cluster.install(kubeling.Resource("code.example/v1alpha1", "Task", "tasks", status=True))
        cluster.install(kubeling.Resource("code.example/v1", "Book", "books"))
        (task,), (book,) = cluster.list("tasks"), cluster.list("books")
    assert task["status"] == {"phase": "Done"}
    assert task["metadata"]["ownerReferences"][0]["uid"] == book["metadata"]["uid"]


def test_a_file_that_the_store_does_not_serve_is_a_failure(tree, tmp_path, capsys):
    put(tree, ELSEWHERE, "data: 7")
    assert run("export", "--data", tree, tmp_path / "out") == 1
    assert "failed: configmaps default/elsewhere: 500" in capsys.readouterr().err
    assert files(tmp_path / "out") == IN_SHOP | {ROLE}


def test_a_link_in_the_tree_is_never_followed(store, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "out/core/v1").mkdir(parents=True)
    (tmp_path / "out/core/v1/configmaps").symlink_to(tmp_path / "outside")
    assert run("export", "--data", store, tmp_path / "out") == 1
    assert files(tmp_path / "outside") == set()


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("export out", "name one cluster"),
        ("import tree", "name one cluster"),
        ("export --data STORE --context a out", "name one cluster"),
        ("export --data absent.db out", "No such file"),
        ("export --data absent out", "No such file"),
        ("export --data empty out", "not a store"),
        ("export --kubeconfig absent out", "No such file"),
        ("export --data STORE -n shp out", "no namespace 'shp'"),
        ("export --data STORE -r pdos out", "no resource 'pdos'"),
        ("export --data STORE .", "no <group>/<version> folder"),
        ("export --data tree tree", "the same"),
        ("import --data new.db absent", "No such file"),
        ("import --data new.db empty", "holds no object"),
        ("import --data new.db tree -r pdos", "no resource 'pdos'"),
    ],
)
def test_a_mistake_is_2_and_creates_nothing(
    store, tree, cluster, target, monkeypatch, capsys, line, complaint
):
    monkeypatch.chdir(tree.parent)
    monkeypatch.setenv("KUBECONFIG", str(target[1]))
    (tree.parent / "empty").mkdir()
    before = sorted(tree.parent.rglob("*"))
    assert run(*line.replace("STORE", str(store)).split()) == 2
    assert complaint in capsys.readouterr().err
    assert (sorted(tree.parent.rglob("*")), names(cluster.list("crd"))) == (before, [])
