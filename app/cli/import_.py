"""`kubeling import`."""

import argparse

from . import moving

SUMMARY = "Create the objects of a tree of YAML files in a store or a cluster."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    moving.add_arguments(parser, existing="objects")


def run(options: argparse.Namespace) -> int:
    from ..wiring.moving import import_tree

    moving.check_cluster_is_named(options)
    with moving.as_bad_input():
        outcome = import_tree(lambda: moving.open_cluster(options), moving.job_of(options))
    return moving.report("imported", outcome)
