"""The volumes of a pod or of a pod template."""

from collections.abc import Iterator, Sequence

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import (
    Errors,
    FieldError,
    duplicate,
    forbidden,
    invalid,
    invalid_each,
    required,
)
from ....objects.paths import dig
from ....objects.wording import quote
from ..pods.resources import amount
from . import drivers, files
from .claims import claim_spec_warnings, validate_claim_spec, validate_template_metadata
from .sources import RETIRED, Check, needs, one_source, retirement


def _empty_dir(source: Object, path: str) -> Errors:
    if "sizeLimit" in source and amount(source["sizeLimit"]).value < 0:
        yield forbidden(f"{path}.sizeLimit", "SizeLimit field must be a valid resource quantity")


def _ephemeral(source: Object, path: str) -> Errors:
    at = f"{path}.volumeClaimTemplate"
    if (template := source.get("volumeClaimTemplate")) is None:
        yield required(at)
        return
    yield from validate_template_metadata(template["metadata"], f"{at}.metadata")
    yield from validate_claim_spec(template["spec"], f"{at}.spec")


_CHECKS: dict[str, Check] = {
    **drivers.IN_PODS,
    "configMap": files.keys_of("name"),
    "downwardAPI": files.downward_api,
    "emptyDir": _empty_dir,
    "ephemeral": _ephemeral,
    "persistentVolumeClaim": needs("claimName"),
    "projected": files.projected,
    "secret": files.keys_of("secretName"),
}
_PRECEDENCE = """
    emptyDir hostPath gitRepo gcePersistentDisk awsElasticBlockStore secret nfs iscsi glusterfs
    flocker persistentVolumeClaim rbd cinder cephfs quobyte downwardAPI fc flexVolume configMap
    azureFile vsphereVolume photonPersistentDisk portworxVolume azureDisk storageos projected
    scaleIO csi ephemeral
"""
_SOURCES = {key: _CHECKS[key] for key in _PRECEDENCE.split()}
_MISSPELLED = {"cephfs": "cephFS", "downwardAPI": "downwarAPI"}


def _validate_volume(volume: Object, path: str, pod_name: str | None) -> Iterator[FieldError]:
    name = volume["name"]
    yield from one_source(volume, path, _SOURCES, _MISSPELLED)
    if "iscsi" in volume and drivers.iscsi_name_too_long(name, volume["iscsi"]):
        yield invalid(f"{path}.name", name, drivers.ISCSI_NAME_TOO_LONG)
    if pod_name and name and volume.keys() == {"name", "ephemeral"}:
        claim = f"{pod_name}-{name}"
        for problem in names.dns_subdomain(claim):
            yield invalid(f"{path}.name", name, f"PVC name {quote(claim)}: {problem}")
    if not name:
        yield required(f"{path}.name")
    elif problems := names.dns_label(name):
        yield from invalid_each(f"{path}.name", name, problems)


def check_volumes(
    volumes: Sequence[Object], path: str, pod_name: str | None = None
) -> tuple[dict[str, Object], list[FieldError]]:
    """The sound volumes by name, which alone can be mounted, and the faults of the others."""
    sound: dict[str, Object] = {}
    errors: list[FieldError] = []
    generated = [f"{pod_name}-{v['name']}" for v in volumes if pod_name and "ephemeral" in v]
    for index, volume in enumerate(volumes):
        at = f"{path}[{index}]"
        faults = list(_validate_volume(volume, at, pod_name))
        if volume["name"] in sound:
            faults.append(duplicate(f"{at}.name", volume["name"]))
        if not faults:
            sound[volume["name"]] = volume
        errors += faults
        if generated and (claim := dig(volume, "persistentVolumeClaim", "claimName")) in generated:
            detail = "must not reference a PVC that gets created for an ephemeral volume"
            errors.append(invalid(f"{at}.persistentVolumeClaim.claimName", claim, detail))
    return sound, errors


def volume_warnings(volumes: Sequence[Object], path: str) -> Iterator[str]:
    for index, volume in enumerate(volumes):
        for key, source in volume.items():
            if key in RETIRED:
                yield f"{path}[{index}].{retirement(key)}"
            elif key == "ephemeral" and source:
                at = f"{path}[{index}].ephemeral.volumeClaimTemplate.spec"
                yield from claim_spec_warnings(source["volumeClaimTemplate"]["spec"], at)
    for volume in volumes:
        yield from files.file_warnings(volume)
