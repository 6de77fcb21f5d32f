"""`kubeling capabilities`."""

import argparse

import orjson

from ...domain.capabilities.flags import FIXED, Capabilities, Capability, Knowledge, capabilities_of
from ...domain.capabilities.versions import Version
from ..components.capabilities import MINIMUM, CapabilityDetector, DetectionError
from .connecting import add_connection_arguments
from .failure import BAD_INPUT, REFUSED, Failed
from .moving import as_bad_input
from .streams import write_output

SUMMARY = "Print a cluster's version and what it can do, or check that it can do enough."
# `endpoint_slice_v1` and `endpoint-slice-v1` are taken for `endpointSliceV1`.
_SPELLINGS = {flag.lower(): flag for flag in FIXED}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_connection_arguments(parser)
    parser.add_argument("-o", "--output", choices=("text", "json"), default="text")
    parser.add_argument(
        "--require",
        action="append",
        default=[],
        metavar="WHAT",
        help="exit with 1 unless this holds: a flag, a constraint such as '>=1.29', or a kind such "
        "as batch/v1/CronJob; may be repeated",
    )
    parser.add_argument(
        "--minimum", default=MINIMUM, metavar="VERSION", help=f"for {FIXED[0]}; default: {MINIMUM}"
    )
    parser.add_argument("--no-discovery", action="store_true", help="go by the version and a probe")
    parser.add_argument("--disable-leases", action="store_true", help="turn the Lease flag off")
    parser.add_argument(
        "--force-version", metavar="VERSION", help="decide the flags as if the server had this one"
    )


def _flag_for(wanted: str) -> str:
    return _SPELLINGS.get(wanted.lower().replace("_", "").replace("-", ""), wanted)


def _capability(wanted: str) -> Capability:
    try:
        return Capability(wanted, **{"kind" if "/" in wanted else "version": wanted})
    except ValueError:
        raise ValueError(
            f"--require takes one of {', '.join(FIXED)}, a constraint such as '>=1.29', "
            f"or a kind such as batch/v1/CronJob, not {wanted!r}"
        ) from None


def _text(found: Capabilities) -> str:
    width = max(map(len, found.flags))
    rows = (
        f"{name:<{width}}  {'yes' if holds else 'no':<3}  {found.evidence[name]}\n"
        for name, holds in found.flags.items()
    )
    return f"{'version':<{width}}  {found.version}\n{''.join(rows)}"


def _detected(options: argparse.Namespace, declared: list[Capability]) -> Capabilities:
    from ..wiring.connection import connect

    with connect(options.kubeconfig, context=options.context) as cluster:
        detector = CapabilityDetector(cluster.api, minimum=options.minimum, declared=declared)
        if options.disable_leases:
            detector.disable_leases()
        try:
            return detector.detect(discovery=not options.no_discovery)
        except DetectionError as error:
            raise Failed(error, BAD_INPUT) from error


def _forced(options: argparse.Namespace, declared: list[Capability]) -> Capabilities:
    """Needs no cluster, and so no kubeconfig."""
    known = Knowledge(Version.parse(options.force_version), leases_disabled=options.disable_leases)
    return capabilities_of(known, Version.parse(options.minimum), declared)


def run(options: argparse.Namespace) -> int:
    import logging

    logging.basicConfig(format="kubeling: %(message)s")
    required = list(dict.fromkeys(map(_flag_for, options.require)))
    with as_bad_input():
        declared = [_capability(each) for each in required if each not in FIXED]
        found = (_detected if options.force_version is None else _forced)(options, declared)
    as_json = orjson.dumps(found.as_dict(), option=orjson.OPT_INDENT_2).decode() + "\n"
    write_output(as_json if options.output == "json" else _text(found))
    if unmet := [f"{name} ({found.evidence[name]})" for name in required if not found[name]]:
        raise Failed(f"required, but not met: {'; '.join(unmet)}", REFUSED)
    return 0
