"""Logs, exec, attach, port forwarding and proxies, which lead to a kubelet or into a network.

Each is answered as the real server does up to the point where that would open a connection.
"""

from ....domain.json_types import Object
from ....domain.kinds.checks import positive
from ....domain.objects import status
from ....domain.objects.field_errors import forbidden, non_negative
from ....domain.objects.status import Status, Subject
from ....domain.objects.wording import quote
from ....domain.routing.options import integer
from ....domain.routing.target import first, flag
from ....ports.kube_api import Headers, Response
from ..admission import chain
from ..admission.attempt import CONNECT, Attempt
from ..call import Call
from ..refusal import Refused, or_refuse

_STREAM_OPTIONS = {
    "exec": "PodExecOptions",
    "attach": "PodAttachOptions",
    "portforward": "PodPortForwardOptions",
}
_CONTAINER_LISTS = ("initContainers", "containers", "ephemeralContainers")


def _unreachable(call: Call, needs: str) -> Refused:
    what = f"{call.type.plural}/{call.subresource}"
    message = f"{what} needs {needs}, and Kubeling is a control plane that runs no containers"
    return Refused(Status(501, "NotImplemented", message, call.type.subject.details(call.name)))


def _find(call: Call, name: str, collection: str = "") -> Object:
    found = call.plane.find(collection or call.type.collection, name, call.namespace)
    if found is None:
        raise Refused(status.not_found(call.type.subject, name))
    return found


def _check_container(call: Call, spec: Object) -> None:
    wanted = first(call.query, "container")
    names = [container["name"] for key in _CONTAINER_LISTS for container in spec.get(key, ())]
    if wanted and wanted not in names:
        raise Refused(status.bad_request(f"container {wanted} is not valid for pod {call.name}"))
    if not wanted and len(spec["containers"]) > 1:
        choices = f"choose one of: [{' '.join(names)}]"
        message = f"a container name must be specified for pod {call.name}, {choices}"
        raise Refused(status.bad_request(message))


def _check_log_options(call: Call) -> None:
    tail, limit, since = (
        or_refuse(integer(call.query, key)) for key in ("tailLines", "limitBytes", "sinceSeconds")
    )
    errors = non_negative("tailLines", tail) + positive("limitBytes", limit)
    if since is not None and "sinceTime" in call.query:
        detail = "at most one of `sinceTime` or `sinceSeconds` may be specified"
        errors.append(forbidden("[]", detail))
    else:
        errors += positive("sinceSeconds", since)
    if errors:
        raise Refused(status.invalid(Subject("", "PodLogOptions"), call.name, errors))


def log(call: Call) -> Response:
    _check_log_options(call)
    spec = _find(call, call.name)["spec"]
    _check_container(call, spec)
    if "nodeName" in spec:
        raise _unreachable(call, "a kubelet")
    return Response(204, Headers({}), b"")


def _admit(call: Call, kind: str, options: Object) -> None:
    type_ = call.plane.catalog.built_ins.kind("v1", kind)
    given = {"kind": kind, "apiVersion": "v1"} | {k: v for k, v in options.items() if v}
    attempt = Attempt(call, CONNECT, type_, given, None, False, {})
    chain.validate(attempt._replace(object=chain.mutate(attempt)))


def stream(call: Call) -> Response:
    query = call.query
    options: Object = {key: flag(query, key) for key in ("stdin", "stdout", "stderr", "tty")}
    options |= {"container": first(query, "container"), "command": query.get("command")}
    _admit(call, _STREAM_OPTIONS[call.subresource], options)
    spec = _find(call, call.name)["spec"]
    if call.subresource != "portforward":
        _check_container(call, spec)
    if "nodeName" not in spec:
        raise Refused(status.bad_request(f"pod {call.name} does not have a host assigned"))
    raise _unreachable(call, "a kubelet")


def _name_and_port(call: Call) -> tuple[str, str]:
    """From `name`, `name:port` or `scheme:name:port`."""
    parts = call.name.split(":")
    scheme = parts.pop(0) if len(parts) == 3 else ""
    if len(parts) > 2 or scheme not in ("", "http", "https") or not parts[0]:
        message = f"invalid {call.type.kind.lower()} request {quote(call.name)}"
        raise Refused(status.bad_request(message))
    return parts[0], "".join(parts[1:])


def _check_service(call: Call, name: str, port: str) -> None:
    if port.isascii() and port.isdigit():
        ports = _find(call, name)["spec"].get("ports", ())
        if (number := port.lstrip("0") or "0") not in [str(each["port"]) for each in ports]:
            message = f"no service port {number} found for service {quote(name)}"
            raise Refused(status.unavailable(message))
    if "subsets" not in _find(call, name, "endpoints"):
        raise Refused(status.unavailable(f"no endpoints available for service {quote(name)}"))


def proxy(call: Call) -> Response:
    kind = call.type.kind
    path = call.request.target.partition("?")[0].partition(f"{call.name}/proxy")[2]
    _admit(call, f"{kind}ProxyOptions", {"path": path})
    name, port = _name_and_port(call)
    if kind == "Service":
        _check_service(call, name, port)
    elif "podIP" not in _find(call, name)["status"] and kind == "Pod":
        raise Refused(status.bad_request("address not allowed"))
    raise _unreachable(call, "a kubelet" if kind == "Node" else "a pod network")
