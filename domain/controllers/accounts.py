"""What every namespace is given, and the Secrets that hold the token of a ServiceAccount."""

from base64 import b64encode

from ..json_types import Object
from ..kinds.admission.service_account import DEFAULT_ACCOUNT, ROOT_AUTHORITY
from ..objects.paths import put
from .owners import annotations_of, name_of

# Each listener has an authority of its own, and no container ever runs. So this one is only there
# to be read: it has signed nothing else, and its key was not kept.
_AUTHORITY = """\
-----BEGIN CERTIFICATE-----
MIIBpjCCAUugAwIBAgIUSZmGztXOM0HdWQGc8d1rxe7ONS4wCgYIKoZIzj0EAwIw
HzEdMBsGA1UEAwwUa3ViZWxpbmctcGxhY2Vob2xkZXIwIBcNMjYxMjI1MTczMTM2
WhgPMjEyNjEyMDExNzMxMzZaMB8xHTAbBgNVBAMMFGt1YmVsaW5nLXBsYWNlaG9s
ZGVyMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEZ4eFFAtmG/clQLmudF+w1Arf
Y8YDDyay46J6qCFRUoAKS5/lP2Nu518U8Fb1fi6Er22F5g4K3HvDC7d29DtoDaNj
MGEwHQYDVR0OBBYEFMtvn/EltEZnMTvtesu1RFV/RCxyMB8GA1UdIwQYMBaAFMtv
n/EltEZnMTvtesu1RFV/RCxyMA8GA1UdEwEB/wQFMAMBAf8wDgYDVR0PAQH/BAQD
AgIEMAoGCCqGSM49BAMCA0kAMEYCIQC909Qf11MfaaiIs79TyZ1glZkqkPhDSInx
4YdP1xThQQIhAIK4ZK04FlmXGV483ryW7MUsJ3WHKffksrVYKwJ6lDkP
-----END CERTIFICATE-----
"""
_DESCRIPTION = "kubernetes.io/description"
_PURPOSE = (
    "Contains a CA bundle that can be used to verify the kube-apiserver when using internal "
    "endpoints such as the internal service IP or kubernetes.default.svc. No other usage is "
    "guaranteed across distributions of Kubernetes clusters."
)
TOKEN_TYPE = "kubernetes.io/service-account-token"
ACCOUNT_NAME, ACCOUNT_UID = (f"kubernetes.io/service-account.{key}" for key in ("name", "uid"))
_LONGEST_LIFE = 2**32  # seconds


def default_account(namespace: str, existing: Object | None) -> Object:
    metadata = {"name": DEFAULT_ACCOUNT, "namespace": namespace}
    return existing or {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata}


def root_authority(namespace: str, existing: Object | None) -> Object:
    metadata = {"name": ROOT_AUTHORITY, "namespace": namespace}
    config = existing or {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}
    if not annotations_of(config).get(_DESCRIPTION):
        config = put(config, ("metadata", "annotations", _DESCRIPTION), _PURPOSE)
    return config | {"data": {"ca.crt": _AUTHORITY}}


def is_token_of(secret: Object, account: Object) -> bool:
    uid = account["metadata"]["uid"]
    return bool((annotations_of(secret).get(ACCOUNT_UID) or uid) == uid)


def token_request(secret: Object) -> Object:
    """For a token that lasts as long as the Secret does."""
    metadata = secret["metadata"]
    bound = {"apiVersion": "v1", "kind": "Secret", "name": name_of(secret), "uid": metadata["uid"]}
    return {
        "apiVersion": "authentication.k8s.io/v1",
        "kind": "TokenRequest",
        "metadata": {"name": annotations_of(secret)[ACCOUNT_NAME]},
        "spec": {"expirationSeconds": _LONGEST_LIFE, "boundObjectRef": bound},
    }


def filled(secret: Object, account: Object, token: str) -> Object:
    """What the Secret has of a namespace and a token stays."""

    def encoded(text: str) -> str:
        return b64encode(text.encode()).decode()

    data = secret.get("data", {})
    wanted = {"namespace": secret["metadata"]["namespace"], "token": token}
    data = data | {key: encoded(text) for key, text in wanted.items() if not data.get(key)}
    secret = put(secret, ("metadata", "annotations", ACCOUNT_UID), account["metadata"]["uid"])
    return secret | {"data": data | {"ca.crt": encoded(_AUTHORITY)}}


def without_secret(account: Object, name: str) -> Object:
    kept = [each for each in account.get("secrets", ()) if each.get("name") != name]
    return put(account, ("secrets",), kept or None)
