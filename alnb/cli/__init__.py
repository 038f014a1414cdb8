"""The `alnb` command.

Each subcommand has a module here with `add_arguments(parser)` and `run(args) -> int`. Only the one
in use is imported, and it imports the numerical libraries inside `run`, so help comes at once.
"""

import argparse
import io
import os
import sys
from importlib import import_module
from types import ModuleType

from alnb import __version__

COMMANDS = {
    "sweep": "simulate a grid of experiments through papermill, and report on it",
    "compare": "test whether active learning beats random labelling on your own table",
    "next": "choose the rows of a table to label next",
    "status": "say how good the model is after the labels so far, with no test set",
    "predict": "write the table with its labels merged in and the other rows predicted",
    "rank": "rank strategies over many tables, from a sweep or from a file of curves",
    "publish": "pack a sweep's results into a few small files",
    "fetch": "download and verify the public data sets that the studies use",
    "init": "copy the notebooks into a working folder",
}


def _module(name: str) -> ModuleType:
    return import_module(
        f"alnb.cli.{'campaign' if name in ('next', 'status', 'predict') else name}"
    )


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand, and return its exit status. A fault in the input becomes one line."""
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="alnb",
        description="When does active learning beat labelling at random?",
        epilog="`alnb COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"alnb {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        if argv[:1] == [name]:
            _module(name).add_arguments(command)
    args = parser.parse_args(argv or ["--help"])
    args.argv = argv
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a name's letters
        is_source = getattr(args, "latex", False)  # which LaTeX reads as UTF-8
        sys.stdout.reconfigure(encoding="utf-8" if is_source else None, errors="backslashreplace")
    try:
        return _module(args.command).run(args)
    except (ValueError, OSError) as error:
        if os.environ.get("ALNB_TRACEBACK"):
            raise
        print(f"alnb {args.command}: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"alnb {args.command}: interrupted.", file=sys.stderr)
        return 130
