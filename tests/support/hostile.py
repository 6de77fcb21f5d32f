"""Requests past each limit, and large ones within them. `python -m support.hostile NAME` sends one.

Each case takes a cluster and gives the answer to its last request.
"""

import json
import sys
from base64 import b64encode
from functools import reduce

import kubeling

from .objects import CONFIG_MAPS, config_map, widget, widget_definition
from .protobuf import message

MIB = 2**20
PODS = "/api/v1/namespaces/default/pods"
WIDGETS = "/apis/example.com/v1/namespaces/default/widgets"
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
POLICIES = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
ROLES = "/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles"
YAML, APPLY = "application/yaml", "application/apply-patch+yaml"
JSON_PATCH, STRATEGIC = "application/json-patch+json", "application/strategic-merge-patch+json"
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
PAST, WITHIN = {}, {}


def answers(table, code, words=""):
    def register(case):
        table[case.__name__] = (case, code, words)

    return register


def send(cluster, method, target, body=None, media="application/json", **headers):
    data = body if isinstance(body, bytes | str | None) else json.dumps(body, separators=",:")
    request = kubeling.Request(method, target, data, {"Content-Type": media, **headers})
    return cluster.api.send(request)


def post(cluster, target, media="application/json", **fields):
    return send(cluster, "POST", target, {"metadata": {"name": "a"}, **fields}, media)


def names(count, prefix="n"):
    return [f"{prefix}{number}" for number in range(count)]


def nested(value, depth, key="a"):
    return reduce(lambda inner, _: {key: inner}, range(depth), value)


def pod(spec=(), **container):
    containers = [{"name": "a", "image": "a", **container}]
    head = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}
    return head | {"spec": {"containers": containers, **dict(spec)}}


def definition(spec, **version):
    whole = widget_definition()
    schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": spec}}}
    whole["spec"]["versions"][0] |= {"schema": {"openAPIV3Schema": schema}, **version}
    return whole


def list_of(items, **more):
    return {"type": "array", "items": items, **more}


def map_of(values):
    return {"type": "object", "additionalProperties": values}


def ruled(schema, *rules):
    return schema | {"x-kubernetes-validations": [{"rule": rule} for rule in rules]}


def post_widget(cluster, schema, value):
    cluster.apply(definition({"a": schema}))
    return send(cluster, "POST", WIDGETS, widget("a", a=value))


def post_policy(cluster, *expressions, resources=("configmaps",), **spec):
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": resources}
    spec |= {"matchConstraints": {"resourceRules": [rule]}}
    return post(
        cluster, POLICIES, spec=spec | {"validations": [{"expression": e} for e in expressions]}
    )


def under_policy(cluster, *expressions, **data):
    assert post_policy(cluster, *expressions).status == 201
    binding = {"policyName": "a", "validationActions": ["Deny"]}
    assert post(cluster, POLICIES.replace("policies", "policybindings"), spec=binding).status == 201
    return post(cluster, CONFIG_MAPS, data=data)


def patch_widget(cluster, operations, **spec):
    cluster.apply([widget_definition(), widget("a", **spec)])
    return send(cluster, "PATCH", f"{WIDGETS}/a", operations, JSON_PATCH)


def patch_pod(cluster, patch, media=STRATEGIC, **container):
    cluster.create(pod(**container))
    return send(cluster, "PATCH", f"{PODS}/a?fieldManager=m", patch, media)


def managers(count, operation):
    entry = {"operation": operation, "apiVersion": "v1", "fieldsType": "FieldsV1"}
    return [entry | {"manager": n, "fieldsV1": {"f:data": {f"f:{n}": {}}}} for n in names(count)]


@answers(PAST, 413, "limit is 3145728")
def body(cluster):
    return send(cluster, "POST", CONFIG_MAPS, b" " * (3 * MIB + 1))


@answers(PAST, 500, "etcdserver: request is too large")
def stored_object(cluster):
    return post_widget(cluster, TEXT, "a" * 2 * MIB)


@answers(PAST, 422, "may not be more than 262144 bytes")
def annotations(cluster):
    return post(cluster, CONFIG_MAPS, metadata={"name": "a", "annotations": {"a": "a" * MIB}})


@answers(PAST, 422, "may not be more than 1048576 bytes")
def config_map_data(cluster):
    return post(cluster, CONFIG_MAPS, data={"a": "a" * (MIB + 1)})


@answers(PAST, 400, "exceeded max depth")
def json_nesting(cluster):
    return send(cluster, "POST", CONFIG_MAPS, b"[" * MIB + b"]" * MIB)


@answers(PAST, 400, "exceeded max depth")
def yaml_nesting(cluster):
    return send(cluster, "POST", CONFIG_MAPS, b"- " * MIB, YAML)


@answers(PAST, 400, "exceeded max depth")
def protobuf_nesting(cluster):
    schema = reduce(lambda inner, _: message((28, inner)), range(5000), b"")
    content = message((2, ((7, ((4, ((1, schema),)),)),)))
    return send(
        cluster,
        "POST",
        DEFINITIONS,
        b"k8s\0" + message((2, content)),
        "application/vnd.kubernetes.protobuf",
    )


@answers(PAST, 400, "excessive aliasing")
def aliased_nodes(cluster):
    levels = (f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
    return send(cluster, "POST", CONFIG_MAPS, "a0: &a0 [x]\n" + "".join(levels), YAML)


@answers(PAST, 400, "excessive aliasing")
def aliased_text(cluster):
    return send(cluster, "POST", CONFIG_MAPS, f"a: &a {'a' * MIB}\nb: [{'*a,' * 10_000}]", YAML)


@answers(PAST, 413, "maximum operations in a JSON patch is 10000, got 10001")
def patch_operations(cluster):
    return patch_widget(cluster, [{"op": "add", "path": "/a", "value": 1}] * 10_001)


@answers(PAST, 422, "the server rejected our request")
def patch_copies(cluster):
    copies = [{"op": "copy", "from": "/spec", "path": f"/spec/{name}"} for name in names(100)]
    return patch_widget(cluster, copies, a=[1])


@answers(PAST, 422, "the server rejected our request")
def patch_nesting(cluster):
    wrap = [
        {"op": "add", "path": "/b", "value": {}},
        {"op": "move", "from": "/spec", "path": "/b/a"},
        {"op": "move", "from": "/b", "path": "/spec"},
    ]
    return patch_widget(cluster, wrap * 3000, a=1)


@answers(PAST, 400, "more than 100 items of a list")
def patch_repeats(cluster):
    changes = [{"name": "a", "env": [{"name": name}]} for name in names(30_000)]
    return patch_pod(cluster, {"spec": {"containers": changes}})


@answers(PAST, 400, "exponent must be from -1000 to 1000")
def quantity_exponent(cluster):
    return send(cluster, "POST", PODS, pod(resources={"limits": {"cpu": "1e999999999"}}))


@answers(PAST, 400, "a quantity may have at most 1000 characters")
def quantity_digits(cluster):
    return send(cluster, "POST", PODS, pod(resources={"limits": {"cpu": "1" * MIB}}))


@answers(PAST, 422, "expression too large")
def pattern_classes(cluster):
    return send(
        cluster, "POST", DEFINITIONS, definition({"a": TEXT | {"pattern": r"\pL" * 500_000}})
    )


@answers(PAST, 200, '"cells":["a",null]')
def json_path_search(cluster):
    columns = [{"name": "A", "type": "string", "jsonPath": ".." * 40 + "a"}]
    anything = {"x-kubernetes-preserve-unknown-fields": True}
    cluster.apply(
        [
            definition({"a": anything}, additionalPrinterColumns=columns),
            widget("a", a=nested(1, 40)),
        ]
    )
    return send(cluster, "GET", WIDGETS, Accept="application/json;as=Table;g=meta.k8s.io;v=v1")


@answers(PAST, 403, "more than 100000 rights")
def role_rights(cluster):
    writer = {"apiGroups": ["*"], "resources": ["roles"], "verbs": ["create"]}
    post(cluster, ROLES, rules=[writer])
    role, user = {"kind": "Role", "name": "a"}, {"kind": "User", "name": "u"}
    post(cluster, ROLES.replace("roles", "rolebindings"), roleRef=role, subjects=[user])
    rules = [dict.fromkeys(writer, names(1000))]
    wide = {"metadata": {"name": "b"}, "rules": rules}
    return send(cluster, "POST", ROLES, wide, **{"Impersonate-User": "u"})


@answers(PAST, 422, "expression code point size exceeds limit")
def cel_length(cluster):
    return post_policy(cluster, "1 + " * 500_000 + "1 > 0")


@answers(PAST, 422, "recursion limit exceeded")
def cel_brackets(cluster):
    return post_policy(cluster, "(" * 40_000 + "true" + ")" * 40_000)


@answers(PAST, 422, "recursion limit exceeded: 250")
def cel_height(cluster):
    return post_policy(cluster, "1+" * 40_000 + "1 > 0")


@answers(PAST, 422, "actual cost limit exceeded")
def cel_loops(cluster):
    loops = "object.data.all(a, object.data.all(b, object.data.all(c, true)))"
    return under_policy(cluster, loops, **dict.fromkeys(names(5000), ""))


@answers(PAST, 422, "actual cost limit exceeded")
def cel_doubled_text(cluster):
    return under_policy(cluster, "['ab']" + ".map(a, a + a)" * 50 + "[0] == ''")


@answers(PAST, 422, "actual cost limit exceeded")
def cel_doubled_list(cluster):
    return under_policy(cluster, "[[1]]" + ".map(a, a + a)" * 50 + "[0] == []")


@answers(PAST, 422, "running out of cost budget")
def cel_replacement(cluster):
    return under_policy(cluster, "object.data.a.replace('', object.data.a) == ''", a="a" * 500_000)


@answers(PAST, 422, "running out of cost budget")
def cel_request_budget(cluster):
    searches = ["object.data.a.contains(object.data.a)"] * 15
    return under_policy(cluster, *searches, a="a" * 9000)


@answers(PAST, 422, "estimated rule cost exceeds budget")
def cel_estimate(cluster):
    schema = ruled(list_of(NUMBER), "self.all(a, self.all(b, a != b))")
    return send(cluster, "POST", DEFINITIONS, definition({"a": schema}))


@answers(PAST, 422, "further errors are not listed")
def errors_of_a_built_in_kind(cluster):
    return send(cluster, "POST", PODS, pod(env=[{}] * 900_000))


@answers(PAST, 422, "further errors are not listed")
def errors_that_each_show_a_long_list(cluster):
    return post(
        cluster, "/api/v1/namespaces/default/resourcequotas", spec={"scopes": names(200_000)}
    )


@answers(PAST, 422, "further errors are not listed")
def errors_of_a_custom_kind(cluster):
    return post_widget(cluster, list_of(TEXT | {"enum": names(2000)}), [""] * 500_000)


@answers(PAST, 422, "further errors are not listed")
def errors_of_rules_below_a_long_key(cluster):
    schema = map_of(list_of(ruled(NUMBER, "self > 0"), maxItems=100_000)) | {"maxProperties": 1}
    return post_widget(cluster, schema, {"k" * MIB: [0] * 100_000})


@answers(PAST, 500, "expected string")
def errors_of_an_apply_below_a_long_key(cluster):
    return patch_pod(cluster, pod(name="k" * MIB, args=[1] * 200_000), APPLY)


@answers(PAST, 409, "Apply failed with 30000 conflicts")
def conflicts_below_a_long_key(cluster):
    cluster.apply(widget_definition())
    for manager in (1, 2):
        config = widget("a", a=nested(dict.fromkeys(names(30_000), manager), 100, "k" * 1000))
        answer = send(cluster, "PATCH", f"{WIDGETS}/a?fieldManager={manager}", config, APPLY)
    return answer


@answers(WITHIN, 201)
def unknown_fields_below_a_long_key(cluster):
    return post_widget(
        cluster, map_of({"type": "object"}), {"k" * MIB: dict.fromkeys(names(100_000), 1)}
    )


@answers(WITHIN, 201)
def items_below_a_long_key(cluster):
    schema = map_of(list_of(NUMBER | {"minimum": 0}))
    cluster.apply(definition({"a": schema}))
    return send(
        cluster, "POST", f"{WIDGETS}?dryRun=All", widget("a", a={"k" * 2 * MIB: [1] * 400_000})
    )


@answers(WITHIN, 201)
def repeated_keys_below_a_long_key(cluster):
    repeats = ",".join(['{"a":1,"a":1}'] * 50_000)
    return send(
        cluster, "POST", CONFIG_MAPS, f'{{"metadata":{{"name":"a"}},"{"k" * MIB}":[{repeats}]}}'
    )


@answers(WITHIN, 200)
def labels(cluster):
    many = dict.fromkeys(names(50_000), "a")
    cluster.create(config_map(labels=many))
    return send(cluster, "GET", f"{CONFIG_MAPS}?labelSelector={','.join(many)}")


@answers(WITHIN, 200)
def merge_keys(cluster):
    owners = [{"apiVersion": "v1", "kind": "A", "name": n, "uid": n} for n in names(15_000)]
    post(cluster, CONFIG_MAPS, metadata={"name": "a", "ownerReferences": owners})
    changes = [{"uid": owner["uid"]} for owner in reversed(owners)]
    patch = {"$setElementOrder/ownerReferences": changes, "ownerReferences": changes}
    return send(cluster, "PATCH", f"{CONFIG_MAPS}/a", {"metadata": patch}, STRATEGIC)


@answers(WITHIN, 200)
def directives(cluster):
    data = dict.fromkeys(names(60_000), "")
    cluster.create(config_map(**data))
    patch = (
        data | {"$retainKeys": list(data)} | {key: [] for key in names(40_000, "$setElementOrder/")}
    )
    return send(cluster, "PATCH", f"{CONFIG_MAPS}/a", {"data": patch}, STRATEGIC)


@answers(WITHIN, 200)
def applied_list(cluster):
    finalizers = names(40_000, "a.b/")
    for order in (finalizers, finalizers[::-2]):
        config = config_map() | {"metadata": {"name": "a", "finalizers": order}}
        answer = send(cluster, "PATCH", f"{CONFIG_MAPS}/a?fieldManager=m", config, APPLY)
    return answer


@answers(WITHIN, 201)
def updaters(cluster):
    metadata = {"name": "a", "managedFields": managers(15_000, "Update")}
    return post(cluster, CONFIG_MAPS, metadata=metadata, data=dict.fromkeys(names(50_000, "m"), ""))


@answers(WITHIN, 200)
def appliers(cluster):
    post(cluster, CONFIG_MAPS, metadata={"name": "a", "managedFields": managers(10_000, "Apply")})
    for count in (50_000, 0):
        config = config_map(**dict.fromkeys(names(count), "a"))
        answer = send(cluster, "PATCH", f"{CONFIG_MAPS}/a?fieldManager=m&force=1", config, APPLY)
    return answer


@answers(WITHIN, 201)
def respelled_quantities(cluster):
    hard = dict.fromkeys(names(70_000, "a.b/"), "1000m")
    return post(cluster, "/api/v1/namespaces/default/resourcequotas", spec={"hard": hard})


@answers(WITHIN, 201)
def huge_quantities(cluster):
    hard = dict.fromkeys(names(5000, "requests.a.b/"), "9" * 300 + "e1000")
    return post(cluster, "/api/v1/namespaces/default/resourcequotas", spec={"hard": hard})


@answers(WITHIN, 201)
def resources_of_many_containers(cluster):
    containers = [
        {
            "name": n,
            "image": "a",
            "restartPolicy": "Always",
            "resources": {"limits": {f"a.b/{n}": 1}},
        }
        for n in names(5000)
    ]
    spec = {"initContainers": containers, "resources": {"limits": {"cpu": 1}}}
    return send(cluster, "POST", f"{PODS}?dryRun=All", pod(spec))


@answers(WITHIN, 201)
def equal_ports(cluster):
    return send(cluster, "POST", PODS, pod(ports=[{"containerPort": 1}] * 30_000))


@answers(WITHIN, 201)
def host_ports(cluster):
    ports = [{"containerPort": 1, "hostPort": number} for number in range(1, 30_000)]
    return send(cluster, "POST", PODS, pod(ports=ports))


@answers(WITHIN, 201)
def volume_files(cluster):
    items = [{"key": "a", "path": name} for name in names(30_000)]
    volumes = [{"name": "a", "configMap": {"name": "a", "items": items}}]
    return send(cluster, "POST", PODS, pod({"volumes": volumes}))


@answers(WITHIN, 201)
def claims(cluster):
    declared = [{"name": name, "resourceClaimName": "a"} for name in names(30_000)]
    used = {"claims": [{"name": name} for name in names(30_000)]}
    return send(cluster, "POST", PODS, pod({"resourceClaims": declared}, resources=used))


@answers(WITHIN, 201)
def policy_variables(cluster):
    variables = [{"name": name, "expression": "1"} for name in names(20_000)]
    return post_policy(cluster, "variables.n0 == 1", variables=variables)


@answers(WITHIN, 201)
def policy_resources(cluster):
    return post_policy(cluster, "true", resources=names(80_000, "a/"))


@answers(WITHIN, 200)
def excused_errors(cluster):
    post_widget(cluster, list_of(map_of(NUMBER)), [{"b": 0}] * 30_000)
    cluster.apply(definition({"a": list_of(ruled(map_of(NUMBER), "self.b > 0"))}))
    patch = [{"op": "add", "path": "/metadata/labels", "value": {"a": "b"}}]
    return send(cluster, "PATCH", f"{WIDGETS}/a", patch, JSON_PATCH)


@answers(WITHIN, 201)
def pem_headers(cluster):
    text = b64encode(b"-----BEGIN A-----\n" + b"a:b:c\n" * 50_000).decode()
    data = {"tls.crt": text, "tls.key": text}
    return post(cluster, "/api/v1/namespaces/default/secrets", type="kubernetes.io/tls", data=data)


def main(name):
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))  # seconds; against a hang
    with kubeling.Cluster() as cluster:
        answer = (PAST | WITHIN)[name][0](cluster)
        assert send(cluster, "GET", "/readyz").status == 200
    sys.stdout.buffer.write(b"%d %b" % (answer.status, answer.body))


if __name__ == "__main__":
    main(sys.argv[1])
