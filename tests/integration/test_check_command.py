"""`kubeling check`."""

import io
import json
import sys
from itertools import permutations

import pytest
import yaml

from kubeling.app.cli import check as check_command
from kubeling.app.cli.main import main
from support.objects import config_map, deployment, namespace, widget, widget_definition
from support.serving import PROJECT, kubeling

WEB = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: &labels {app: web}
  template:
    metadata:
      labels: {<<: *labels}
    spec:
      containers:
        - name: app
          image: app:1
"""
POLICY = [
    {
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingAdmissionPolicy",
        "metadata": {"name": "few-keys"},
        "spec": {
            "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"},
            "matchConstraints": {
                "resourceRules": [
                    {
                        "apiGroups": [""],
                        "apiVersions": ["v1"],
                        "operations": ["CREATE"],
                        "resources": ["configmaps"],
                    }
                ]
            },
            "validations": [{"expression": "size(object.data) <= int(params.data.most)"}],
        },
    },
    {
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingAdmissionPolicyBinding",
        "metadata": {"name": "few-keys"},
        "spec": {
            "policyName": "few-keys",
            "validationActions": ["Deny"],
            "paramRef": {
                "name": "limits",
                "namespace": "default",
                "parameterNotFoundAction": "Deny",
            },
        },
    },
]


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Check a file of these bytes, text or objects: the exit status, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def run(content, *flags):
        text = yaml.safe_dump_all(content) if isinstance(content, list | tuple) else content
        (tmp_path / "m.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
        return main(["check", "m.yaml", *flags]), *capsys.readouterr()

    return run


@pytest.fixture
def results(check):
    return lambda content, *flags: json.loads(check(content, "-o", "json", *flags)[1])


def verdicts(entries):
    return {entry["name"]: entry["accepted"] for entry in entries}


def test_a_folder_and_standard_input():
    done = kubeling("check", PROJECT / "examples" / "shop", "-", input=WEB)
    assert (done.returncode, done.stdout, done.stderr) == (0, "7 accepted, 0 refused\n", "")


def test_json_has_an_entry_for_each_object_in_the_order_given(results):
    web, bad = results(WEB + "---\n" + yaml.safe_dump(namespace("No")), "-n", "shop")
    assert web.pop("object")["spec"]["strategy"]["type"] == "RollingUpdate"
    assert web == {
        "file": "m.yaml",
        "line": 1,
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "namespace": "shop",
        "name": "web",
        "accepted": True,
        "message": "",
        "warnings": [],
    }
    assert (bad["line"], bad["namespace"], bad["accepted"], bad["object"]) == (
        17,
        None,
        False,
        None,
    )
    assert bad["message"].startswith('Namespace "No" is invalid: metadata.name')


def test_yaml_output_holds_the_same(check):
    assert verdicts(yaml.safe_load(check(WEB, "-o", "yaml")[1])) == {"web": True}


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("replicas: 1", "replicas: -1", 6, "spec.replicas: Invalid value: -1"),
        ("replicas: 1", "replicas: many", 6, "cannot unmarshal string"),
        ("image: app:1", "image: [app]", 15, "cannot unmarshal array"),
        (
            "image: app:1",
            "imge: app:1",
            15,
            'unknown field "spec.template.spec.containers[0].imge"',
        ),
        ("image: app:1", "image: a\n          image: b", 16, 'key "image" already set'),
        ("apps/v1", "extensions/v1beta1", 1, "use apps/v1 Deployment"),
        ("kind: Deployment", "kind: Rollout", 1, "pass its CustomResourceDefinition"),
    ],
)
def test_a_refusal_names_its_file_line_object_and_field(check, right, wrong, line, words):
    status, output, _ = check(WEB.replace(right, wrong))
    finding, summary = output.splitlines()
    assert (status, summary) == (1, "0 accepted, 1 refused")
    assert finding.startswith(f"m.yaml:{line}: error: ")
    assert "web: " in finding
    assert words in finding


def test_a_warning_has_its_line_and_does_not_fail_the_check(check):
    status, output, _ = check(WEB + "      nodeSelector:\n        beta.kubernetes.io/os: linux\n")
    assert status == 0
    assert output.startswith(
        "m.yaml:17: warning: Deployment default/web: spec.template.spec.nodeSelector"
    )


def test_order_does_not_matter(results):
    urgent = {
        "apiVersion": "scheduling.k8s.io/v1",
        "kind": "PriorityClass",
        "metadata": {"name": "urgent"},
        "value": 9,
    }
    spec = {"priorityClassName": "urgent", "containers": [{"name": "a", "image": "a"}]}
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "p", "namespace": "new"},
        "spec": spec,
    }
    for objects in permutations([widget("w"), widget_definition(), pod, urgent]):
        assert all(entry["accepted"] for entry in results(objects))


def test_a_policy_judges_what_stands_before_it_with_parameters_that_stand_after_it(results):
    objects = [
        config_map("big", a="1", b="2"),
        config_map("small", a="1"),
        *POLICY,
        config_map("limits", most="1"),
    ]
    assert verdicts(results(objects)) == {
        "big": False,
        "small": True,
        "few-keys": True,
        "limits": True,
    }


def test_a_bad_namespace_is_blamed_on_the_field_that_names_it(check):
    exit_status, output, _ = check(WEB.replace("  name: web\n", "  name: web\n  namespace: Q_A\n"))
    finding, summary = output.splitlines()
    assert (exit_status, summary) == (1, "0 accepted, 1 refused")
    assert finding.startswith("m.yaml:5: error: Deployment Q_A/web: metadata.namespace: Invalid")


def test_a_namespaces_labels_count_wherever_it_stands(results):
    guarded = namespace("shop")
    guarded["metadata"]["labels"] = {"pod-security.kubernetes.io/warn": "restricted"}
    web, _ = results([deployment("web"), guarded], "-n", "shop")
    assert "would violate PodSecurity" in web["warnings"][0]


def test_two_objects_of_one_name_are_each_judged_as_new(results):
    first, second = results([config_map("a", k="1") | {"immutable": True}, config_map("a", j="2")])
    assert (first["object"]["data"], second["object"]["data"]) == ({"k": "1"}, {"j": "2"})
    assert (first["warnings"], len(second["warnings"])) == ([], 1)
    assert "m.yaml:1 has the same name" in second["warnings"][0]


def test_a_refused_twin_leaves_the_first_in_force(results):
    entries = results([widget_definition(), widget_definition("Nowhere"), widget("w")])
    assert [entry["accepted"] for entry in entries] == [True, False, True]


def test_what_every_cluster_has_is_changed_rather_than_created(results):
    labelled = namespace("default")
    labelled["metadata"]["labels"] = {"team": "a"}
    assert results([labelled])[0]["object"]["metadata"]["labels"]["team"] == "a"


def test_two_services_cannot_have_one_node_port(results):
    spec = {"type": "NodePort", "ports": [{"port": 80, "nodePort": 31000}]}
    services = [
        {"apiVersion": "v1", "kind": "Service", "metadata": {"name": n}, "spec": spec} for n in "ab"
    ]
    assert verdicts(results(services)) == {"a": True, "b": False}


def test_no_webhook_is_called_and_the_skipped_one_is_named(results):
    hook = {
        "name": "guard.example.com",
        "clientConfig": {"service": {"namespace": "default", "name": "guard"}},
        "rules": POLICY[0]["spec"]["matchConstraints"]["resourceRules"],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    configuration = POLICY[0] | {"kind": "ValidatingWebhookConfiguration", "webhooks": [hook]}
    del configuration["spec"]
    entry, _ = results([config_map("a"), configuration])
    assert (entry["accepted"], entry["warnings"]) == (True, ['skipped webhook "guard.example.com"'])


def test_what_kubectl_exports_is_accepted(results, cluster):
    pod = {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}
    job = {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": "j"},
        "spec": {"template": {"spec": pod}},
    }
    exported = cluster.apply([PROJECT / "examples" / "shop", job])
    text = yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": exported})
    entries = results(text.replace("10.96.", "10.43."))
    assert [entry["message"] for entry in entries] == [""] * len(exported)


@pytest.mark.parametrize(
    "saved",
    [
        WEB.encode("utf-8-sig"),
        WEB.replace("\n", "\r\n").encode("utf-16"),
        f"---\n# nothing\n---\n{WEB}---\n",
        json.dumps(yaml.safe_load(WEB), indent="\t"),
        json.dumps(yaml.safe_load(WEB.replace("replicas: 1", "replicas: 1.0"))),
    ],
    ids=["bom", "powershell", "empty-documents", "json", "whole-floats"],
)
def test_files_as_people_save_them_give_the_same_result(results, saved):
    assert [entry["object"]["spec"] for entry in results(saved)] == [
        results(WEB)[0]["object"]["spec"]
    ]


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("  replicas: 1", "\treplicas: 1", "tab"),
        ("replicas: 1", "replicas: {{ .Values.n }}", "helm"),
    ],
)
def test_an_unreadable_document_gets_its_line_and_cause_and_the_rest_is_checked(
    check, right, wrong, words
):
    status, output, errors = check(f"{WEB.replace(right, wrong)}---\n{WEB}")
    assert (status, output) == (2, "1 accepted, 0 refused\n")
    assert errors.startswith("kubeling: m.yaml:6: ")
    assert words in errors.lower()


def test_no_manifest_at_all_is_bad_input(check):
    assert check("# helm failed and printed nothing\n") == (
        2,
        "",
        "kubeling: no manifest in m.yaml\n",
    )


def test_long_work_shows_progress_on_a_terminal_only(check, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(check_command, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(check_command, "_REDRAW_SECONDS", 0)
    assert check(WEB)[2] == ""
    monkeypatch.setattr(sys, "stderr", Terminal())
    check(WEB)
    assert sys.stderr.getvalue().endswith("checked 1 of 1 objects\r\x1b[K")
