"""`kubeling webhook` as a process on loopback, installed from the manifests that are shipped."""

import base64
import http.client
import os
import re
import socket
import ssl
import subprocess
import threading
import time
from contextlib import closing, contextmanager

import yaml

from kubeling import ApiError
from kubeling.domain.webhook.installation import VARIABLES

from .serving import KUBELING, PROJECT

NAMESPACE, NAME, SECRET = "kubeling-system", "kubeling-webhook", "kubeling-webhook-cert"
SERVICE = f"{NAME}.{NAMESPACE}.svc"
CONFIGURATIONS = ("mutatingwebhookconfigurations", "validatingwebhookconfigurations")
DEPLOY = PROJECT / "deploy"
PATIENCE = 60


def eventually(attempt):
    """The first true result. Another process gives no sign of having caught up."""
    deadline = time.monotonic() + PATIENCE
    while not (result := attempt()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def refusal_of(client, obj):
    try:
        client.create(obj, dry_run=True)
    except ApiError as error:
        return error
    return None


def install(client, kubeconfig, folder):
    """Apply the manifests. Gives a kubeconfig that has only the rights of their account."""
    client.apply([DEPLOY / "policies" / "crds.yaml", DEPLOY / "webhook" / "1-access.yaml"])
    asked = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {}}
    asked["metadata"] = {"name": NAME, "namespace": NAMESPACE}
    token = client.create(asked, subresource="token")["status"]["token"]
    client.apply([DEPLOY / "webhook" / "2-server.yaml", DEPLOY / "webhook" / "3-registration.yaml"])
    config = yaml.safe_load(kubeconfig.read_text())
    config["users"][0]["user"] = {"token": token}
    own = folder / "webhook-kubeconfig"
    own.write_text(yaml.safe_dump(config))
    return own


def policy(kind, name, selects, **rule):
    """With one rule for creates. `name` is NAMESPACE/NAME for an OverridePolicy."""
    namespace, _, name = name.rpartition("/")
    rules = "validateRules" if kind == "ClusterValidatePolicy" else "overrideRules"
    return {
        "apiVersion": "policy.kcloudlabs.io/v1alpha1",
        "kind": kind,
        "metadata": {"name": name} | ({"namespace": namespace} if namespace else {}),
        "spec": {"resourceSelectors": [selects], rules: [{"targetOperations": ["CREATE"]} | rule]},
    }


def labelling(key, **source):
    return {"template": {"type": "labels", "operation": "add", "path": key} | source}


def pem_in_secret(client, key):
    return base64.b64decode(client.get("secrets", SECRET, namespace=NAMESPACE)["data"][key])


def bundles(client):
    hooks = [hook for each in CONFIGURATIONS for hook in client.get(each, NAME)["webhooks"]]
    return {base64.b64decode(hook["clientConfig"].get("caBundle", "")) for hook in hooks}


def command(kubeconfig, *arguments):
    local = ["--bind-address=127.0.0.1", "--secure-port=0", "--metrics-bind-address=127.0.0.1:0"]
    files = [f"--kubeconfig={kubeconfig}", f"--cert-dir={kubeconfig.parent / 'no-certificates'}"]
    return [KUBELING, "webhook", *local, *files, *map(str, arguments)]


def environment(**given):
    return {name: value for name, value in os.environ.items() if name not in VARIABLES} | given


class Webhook:
    def __init__(self, process):
        self.process, self.log, self._ended = process, [], False
        self._logged = threading.Condition()
        self.reader = threading.Thread(target=self._read_log, daemon=True)
        self.reader.start()

    def _read_log(self):
        for line in self.process.stderr:
            with self._logged:
                self.log.append(line)
                self._logged.notify_all()
        with self._logged:
            self._ended = True
            self._logged.notify_all()

    def logged(self, pattern):
        """Wait until the log matches."""
        with self._logged:
            self._logged.wait_for(lambda: self._ended or re.search(pattern, self.text), PATIENCE)
        found = re.search(pattern, self.text)
        assert found, self.text
        return found

    @property
    def text(self):
        return "".join(self.log)

    @property
    def port(self):
        return int(self.logged(r"listening at \S+:(\d+)")[1])

    def ask(self, method, target, body=None):
        """The status and text of an answer on the TLS port."""
        return _ask(
            http.client.HTTPSConnection("127.0.0.1", self.port, context=unverified()),
            method,
            target,
            body,
        )

    def metrics(self, target="/metrics"):
        port = int(self.logged(r"metrics at \S+:(\d+)")[1])
        return _ask(http.client.HTTPConnection("127.0.0.1", port), "GET", target, None)

    def certificate(self, tls=None):
        with (
            socket.create_connection(("127.0.0.1", self.port)) as plain,
            (tls or unverified()).wrap_socket(plain, server_hostname=SERVICE) as secure,
        ):
            return ssl.DER_cert_to_PEM_cert(secure.getpeercert(binary_form=True)).encode()


def unverified():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _ask(connection, method, target, body):
    with closing(connection):
        connection.request(method, target, body)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


@contextmanager
def running_webhook(kubeconfig, *arguments, ready=True, **variables):
    options = {"stderr": subprocess.PIPE, "text": True, "env": environment(**variables)}
    with subprocess.Popen(command(kubeconfig, *arguments), **options) as process:
        webhook = Webhook(process)
        try:
            if ready:
                webhook.logged("INFO ready")
            yield webhook
        finally:
            process.kill()
            webhook.reader.join()
