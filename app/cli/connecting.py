"""The flags that choose a cluster."""

import argparse


def add_connection_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--kubeconfig",
        metavar="FILE",
        help="default: $KUBECONFIG, then ~/.kube/config, then the pod's own account",
    )
    parser.add_argument("--context", metavar="NAME", help="default: the current one")
