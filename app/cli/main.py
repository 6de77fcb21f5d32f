"""The command line: each command's module adds its arguments and does its job."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword

from .failure import Failed
from .streams import write_output

_INTERRUPTED = 130
_COMMANDS = ("serve", "check", "export", "import", "capabilities", "schemas", "allocate", "webhook")


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        write_output(f"kubeling {version('kubeling')}\n")
        parser.exit()


def _parser(chosen: str) -> argparse.ArgumentParser:
    """Loads only the `chosen` command, if that is one."""
    parser = argparse.ArgumentParser(
        prog="kubeling", description="A Kubernetes control plane inside one Python process."
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in (chosen,) if chosen in _COMMANDS else _COMMANDS:
        module = import_module(f".{name}_" if iskeyword(name) else f".{name}", __package__)
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        arguments = sys.argv[1:] if arguments is None else arguments
        options = _parser(next(iter(arguments), "")).parse_args(arguments)
        return options.run(options)
    except Failed as failure:
        print(f"kubeling: {failure}", file=sys.stderr)
        return failure.exit_status
    except KeyboardInterrupt:
        return _INTERRUPTED
