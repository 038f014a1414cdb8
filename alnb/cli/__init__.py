"""The `alnb` command.

A subcommand is a function that adds its flags to a parser and names what to `run`; its docstring is
its help. The numerical libraries are imported only by what runs, so help comes at once.
"""

import argparse
import io
import os
import sys

from alnb import __version__
from alnb.cli import own_data, studies

COMMANDS = {
    "sweep": studies.add_sweep,
    "compare": own_data.add_compare,
    "next": own_data.add_next,
    "status": own_data.add_status,
    "predict": own_data.add_predict,
    "rank": studies.add_rank,
    "publish": studies.add_publish,
    "fetch": studies.add_fetch,
    "init": studies.add_init,
}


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
    for name, add_flags in COMMANDS.items():
        add_flags(commands.add_parser(name, help=add_flags.__doc__, description=add_flags.__doc__))
    args = parser.parse_args(argv or ["--help"])
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a name's letters
        is_source = getattr(args, "latex", False)  # which LaTeX reads as UTF-8
        sys.stdout.reconfigure(encoding="utf-8" if is_source else None, errors="backslashreplace")
    try:
        return args.run(args)
    except (ValueError, OSError) as error:
        if os.environ.get("ALNB_TRACEBACK"):
            raise
        print(f"alnb {args.command}: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"alnb {args.command}: interrupted.", file=sys.stderr)
        return 130
