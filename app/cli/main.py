"""The command line: each command's module adds its arguments and does its job."""

import argparse
import sys
from collections.abc import Sequence

from . import check, export, import_, serve
from .failure import Failed
from .streams import write_output

_INTERRUPTED = 130
_COMMANDS = {"serve": serve, "check": check, "export": export, "import": import_}


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        write_output(f"kubeling {version('kubeling')}\n")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kubeling", description="A Kubernetes control plane inside one Python process."
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
        return options.run(options)
    except Failed as failure:
        print(f"kubeling: {failure}", file=sys.stderr)
        return failure.exit_status
    except KeyboardInterrupt:
        return _INTERRUPTED
