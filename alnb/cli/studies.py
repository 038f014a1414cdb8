"""The commands on studies: `sweep`, `rank`, `publish`, `fetch`, and `init` for the notebooks."""

import argparse
import os
import shlex
import signal
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from subprocess import list2cmdline
from typing import Any

from alnb.checks import counted, one_of, whole_number
from alnb.cli.own_data import own_code
from alnb.files import check_output, write_whole
from alnb.resources import notebook_folder

LISTED_FAILURES = 50
FILTERS: dict[str, type] = dict.fromkeys(["task", "input_type", "classifier", "method"], str)
FILTERS |= {"dimension": int, "n_initial": int, "replicate": int, "bayes_error": float}


def add_sweep(parser: argparse.ArgumentParser) -> None:
    """Simulate a grid of experiments through papermill, and report on it."""
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("study", nargs="?", metavar="STUDY.yaml", help="factors with their values, and settings")
    add("--preset", choices=["quick", "paper"], help="a first look, or the paper's whole grid")
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="the store; a rerun adds only what is missing")
    add("--jobs", type=int, metavar="N", help="kernels at a time (default: one a core)")
    add("--shards", type=int, metavar="N", help="notebooks to divide the work among")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    add(
        "--from",
        dest="start_from",
        metavar="PACKED",
        help="start a new store with the curves of a packed study, or of a published one by name",
    )
    add(
        "--redo",
        action="append",
        default=[],
        metavar="NAME",
        help="first discard the results of this task, classifier or method (repeatable)",
    )
    add("--dry-run", action="store_true", help="show the cells, what is done and the time; stop")
    add("--no-report", action="store_true", help="only simulate: no findings, table or report")
    add("--quiet", action="store_true", help="draw no progress bar")
    parser.set_defaults(run=_sweep)


def _sweep(args: argparse.Namespace) -> int:
    from alnb.sweep.study_file import preset, read_study

    for name in ("jobs", "shards"):
        if getattr(args, name) is not None:
            whole_number(f"--{name}", getattr(args, name), 1)
    study = preset(args.preset) if args.preset else read_study(args.study)
    out = Path(args.out).expanduser()

    from joblib import cpu_count

    from alnb.sweep import plan

    more = {"start_from": args.start_from, "redo": args.redo}
    print(plan.introduction(study))
    if args.dry_run:
        planned = plan.make_plan(study, out, **more)
        print(plan.dry_run(planned, args.jobs or cpu_count(), args.shards))
        return 0
    sys.stdout.flush()

    from alnb.sweep.driver import run_sweep

    earlier = {number: signal.signal(number, _stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        how = args.jobs, args.shards, args.scheduler, not args.quiet, _command(args)
        result = run_sweep(study, out, *how, **more)
    except KeyboardInterrupt as stop:
        print(
            f"alnb sweep: interrupted. Finished experiments are kept in {out}; "
            "run the same command to go on.",
            file=sys.stderr,
        )
        return 128 + stop.args[0]
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    done, simulated = len(result.plan.done), len(result.plan.missing) - len(result.failures)
    gained = sum(cell.name not in result.failures for cell in result.plan.lacking)
    partly = f" ({gained:,} of them only for the methods that they lacked)" if gained else ""
    print(f"Experiments in {out}: {simulated:,} simulated{partly}, {done:,} done already.")
    for fallback, count in result.fallbacks.most_common():
        print(f"In {count:,} of them: {fallback}")
    try:
        if done + simulated and not args.no_report:
            from alnb.study.folder import Store
            from alnb.sweep.report import REPORT, write_report

            print(f"\n{write_report(Store.open(out), study.name, result.failures)}\n")
            print(f"Report with figures: {out / REPORT}")
    finally:
        _print_failures(result.failures, out)
    return 1 if result.failures else 0


def _stop(number: int, frame: object) -> None:
    for again in (signal.SIGINT, signal.SIGTERM):
        signal.signal(again, signal.SIG_DFL)  # a second one ends the sweep at once, as safely
    raise KeyboardInterrupt(number)


def _command(args: argparse.Namespace) -> str:
    """The command for the provenance, which may be shared: no folders, and no address."""
    words = ["--preset", args.preset] if args.preset else [Path(args.study).name]
    words += ["--out", Path(args.out).resolve().name]
    for name in ("jobs", "shards"):
        words += [f"--{name}", str(value)] if (value := getattr(args, name)) else []
    words += ["--from", Path(args.start_from).resolve().name] if args.start_from else []
    words += [word for name in args.redo for word in ("--redo", name)]
    words += ["--scheduler", "ADDRESS"] if args.scheduler else []
    return f"alnb sweep {shlex.join(words)}"


def _print_failures(failures: dict[str, str], out: Path) -> None:
    if not failures:
        return
    sys.stdout.flush()
    lines = [
        f"  {name}: {' '.join(cause.splitlines())}" for name, cause in sorted(failures.items())
    ]
    if len(lines) > LISTED_FAILURES:
        lines[LISTED_FAILURES:] = [f"  and more, all named in the newest file of {out / 'runs'}"]
    print(
        f"alnb sweep: {len(failures):,} of the experiments failed. A rerun tries them again; "
        f"the tracebacks are in {out / 'notebooks'}",
        *lines,
        sep="\n",
        file=sys.stderr,
    )


def add_rank(parser: argparse.ArgumentParser) -> None:
    """Rank strategies over many tables, from a sweep or from a file of curves."""
    add = parser.add_argument
    add("curves", help="a sweep's folder, or a table of scores by task and method, long or wide")
    add("--baseline", metavar="METHOD", help="to gain over (default: random, or else the last)")
    add("--against", metavar="METHOD", help="test only this one against each of the others")
    add("--better", choices=["higher", "lower"], help="which scores are better (default: higher)")
    add("--classifier", metavar="NAME", help="rank only this one's curves (default: each apart)")
    add("--task", nargs="+", metavar="NAME", help="rank only on these, or a study file's")
    add("--method", nargs="+", metavar="NAME", help="rank only these methods, and the baseline")
    add("--latex", action="store_true", help="print the table as LaTeX")
    add("--report", type=Path, metavar="FILE.html", help="also write a page with the figures")
    add("--pdf", type=Path, metavar="FILE.pdf", help="also write the figures for a paper")
    parser.set_defaults(run=_rank)


def _rank(args: argparse.Namespace) -> int:
    from alnb.answers.rank import rank

    for path in filter(None, (args.report, args.pdf)):
        check_output(path)
    if args.task and args.task[0].endswith((".yaml", ".yml")):
        from alnb.sweep.study_file import read_study

        files = (read_study(name) for name in args.task)
        args.task = list({cell.task: None for study in files for cell in study.cells})
    chosen = args.baseline, args.classifier, args.task, args.method
    found = rank(args.curves, *chosen, better=args.better, against=args.against)
    print(found.to_latex() if args.latex else found)
    if args.report:
        found.write_report(args.report)
    if args.pdf:
        found.write_pdf(args.pdf)
    return 0


def add_publish(parser: argparse.ArgumentParser) -> None:
    """Pack a sweep's results into a few small files."""
    parser.add_argument("store", metavar="STORE", help="a sweep's folder, or a packed study")
    parser.add_argument("out", metavar="OUT", help="the folder to write")
    parser.add_argument("--overwrite", action="store_true", help="replace a packed study in OUT")
    parser.add_argument("--no-picks", action="store_true", help="keep curves only, to save room")
    parser.add_argument("--compress", action="store_true", help="gzip the table, to save more")
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="pack only these values of a factor, replicate or method: replicate=0,1 (repeatable)",
    )
    parser.set_defaults(run=_publish)


def _publish(args: argparse.Namespace) -> int:
    from alnb.study import load_provenance, publish

    with own_code():
        picks, chosen = not args.no_picks, _filters(args.only)
        out = publish(args.store, args.out, args.overwrite, picks, args.compress, **chosen)
    size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    count = load_provenance(out)["experiments"]
    print(f"Packed {count:,} experiments into {out} ({size / 1e6:.2f} MB).")
    return 0


def _filters(given: list[str]) -> dict[str, list[Any]]:
    filters: dict[str, list[Any]] = {}
    for text in given:
        name, _, values = text.partition("=")
        kind = FILTERS[one_of("filter", name, FILTERS)]
        try:
            filters.setdefault(name, []).extend(kind(x.strip()) for x in values.split(","))
        except ValueError as error:
            raise ValueError(f"--only {name} takes numbers with commas, not {values!r}.") from error
    return filters


def add_fetch(parser: argparse.ArgumentParser) -> None:
    """Download and verify the public data sets that the studies use."""
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a data set, or a group of them (default: all)")
    add("--to", type=Path, metavar="FOLDER", help="default: $ALNB_PUBLIC_TABLES, or ~/alnb_data")
    add("--list", action="store_true", help="only show each set's group, credit and terms")
    parser.set_defaults(run=lambda args: import_module("alnb.cli.fetch").run(args))


def add_init(parser: argparse.ArgumentParser) -> None:
    """Copy the notebooks into a working folder."""
    parser.add_argument("folder", metavar="DIR", type=Path, help="no file in it is overwritten")
    parser.set_defaults(run=_init)


def _init(args: argparse.Namespace) -> int:
    folder: Path = args.folder.expanduser()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder, new or existing.")
    copied = 0
    for original in sorted(notebook_folder().glob("*.ipynb")):
        copy, content = folder / original.name, original.read_bytes()
        if not copy.exists():
            write_whole(copy, content)
            copied += 1
        elif copy.read_bytes() != content:
            print(f"Kept your own {copy.name}. For the original, rename yours and run this again.")

    print(f"Copied {counted(copied, 'notebook')} to {folder}.")
    if find_spec("jupyterlab") is None:
        print("Install JupyterLab with: pip install jupyterlab")
    quoted = list2cmdline([folder]) if os.name == "nt" else shlex.quote(str(folder))
    print(f"Open them with: jupyter lab {quoted}")
    return 0
