"""What the stored runs behind notebook 10 share: their command line, folder and provenance."""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from alnb.assessment.summary import ASSESSMENT_VERSION
from alnb.protocol import SIMULATION_VERSION
from alnb.resources import data_folder
from alnb.store.files import write_json
from alnb.store.identity import versions

PROVENANCE = "provenance.json"


def command(name: str) -> str:
    """The command that makes `data/<name>` anew, in the folder `results/<name>`."""
    return f"python -m alnb.analysis.{name} results/{name}"


def finished_folder(name: str, path: str | Path | None) -> Path:
    """`path`, or without one the published folder, if it holds finished runs; else raise."""
    folder = Path(path).expanduser() if path else data_folder() / name
    if not (folder / PROVENANCE).is_file():
        raise FileNotFoundError(f"{folder} holds no finished runs. Make them: {command(name)}")
    return folder


def parser_for(name: str, description: str) -> argparse.ArgumentParser:
    """A command line that takes the output folder. Add the module's own options to it."""
    parser = argparse.ArgumentParser(f"python -m alnb.analysis.{name}", description=description)
    parser.add_argument("out", type=Path, help="the folder to write")
    return parser


def run_command(
    name: str,
    parser: argparse.ArgumentParser,
    make: Callable[..., dict[str, Any]],
    arguments: Sequence[str] | None,
) -> None:
    """Call `make` with the parsed options, then record what it returns as the provenance."""
    options = vars(parser.parse_args(arguments))
    out, started = options["out"], time.process_time()
    if (out / PROVENANCE).exists():
        parser.error(f"{out} holds finished runs. Name another folder, or delete this one first.")
    try:
        out.mkdir(parents=True, exist_ok=True)
        with threadpool_limits(1):  # more threads only slow these small fits
            about = make(**options)
        record = {
            "command": command(name),
            "format_version": 1,
            "simulation_version": SIMULATION_VERSION,
            "assessment_version": ASSESSMENT_VERSION,
            "versions": versions(),
            "cpu_seconds": round(time.process_time() - started),
        }
        write_json(out / PROVENANCE, record | about)
    except (ValueError, OSError) as error:
        parser.error(str(error))
