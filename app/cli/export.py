"""`kubeling export`."""

import argparse

from . import moving

SUMMARY = "Write the objects of a store or a cluster to a tree of YAML files."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    moving.add_arguments(parser, existing="files")


def run(options: argparse.Namespace) -> int:
    from ..wiring.moving import export_tree

    moving.check_cluster_is_named(options)
    with moving.as_bad_input():
        outcome = export_tree(
            lambda: moving.open_cluster(options), options.data, moving.job_of(options)
        )
    return moving.report("exported", outcome)
