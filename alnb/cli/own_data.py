"""The commands on a user's table: `compare`; and `next`, `status` and `predict` for a campaign."""

import argparse
import contextlib
import json
import os
import sys
import warnings
from argparse import SUPPRESS
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from alnb.answers import defaults
from alnb.files import check_output, lock

CLASSIFIER_HELP = (
    "linear, linear_balanced, rf, logreg, qda, svm, or a scikit-learn classifier's module:attribute"
)
STRATEGY_HELP = (
    "margin (default), entropy, least_confident, qbc, qbc_vote, density_weighted, k_centre, "
    "random, or module:attribute"
)
METRIC_HELP = (
    "accuracy, balanced_accuracy, roc_auc, average_precision, f1_macro, neg_log_loss, "
    "any scikit-learn scorer's name, or module:attribute"
)
SETTINGS = {"classifier", "metric", "n_initial", "batch_size", "budget", "repeats", "test_share"}
SETTINGS |= {"seed", "as_is", "n_jobs"}  # the flags that go to `compare` as they are
WAIT = 300  # seconds, for another command on the same campaign to finish


def add_compare(parser: argparse.ArgumentParser) -> None:
    """Test whether active learning beats random labelling on your own table."""
    add = parser.add_argument
    add("table", type=Path, help="a CSV, TSV, Excel, Parquet, JSON, ARFF or LIBSVM file")
    add("--label", metavar="COLUMN", help="the column of classes; a .libsvm file needs none")
    add("--group", metavar="COLUMN", help="rows that share its value stay on one side of a split")
    add("--as-is", action="store_true", help="look for no copies, leaks or placeholder labels")
    _add_outputs(parser)

    # A flag that is left out leaves its setting to `compare`.
    add = parser.add_argument_group("the experiment", argument_default=SUPPRESS).add_argument
    suited = "(default: to suit the table)"
    add("--classifier", default="auto", help=f"{CLASSIFIER_HELP} (default: to suit the metric)")
    add("--strategy", action="append", default=[], help=f"{STRATEGY_HELP}; repeat, or use commas")
    add("--repeats", type=int, metavar="N", help="random splits (default: 30)")
    add("--budget", type=_budget, metavar="N", help=f"labels, or 'all' {suited}")
    add("--n-initial", type=int, metavar="N", help=f"labels at the start {suited}")
    add("--batch-size", type=int, metavar="N", help=f"labels a step {suited}")
    add("--metric", default="auto", help=f"{METRIC_HELP} {suited}")
    add("--test-share", type=float, metavar="S", help="rows held out (default: 0.4)")
    add("--seed", type=int, metavar="N", help="of every random draw (default: 0)")
    add("--jobs", dest="n_jobs", type=int, metavar="N", help="processes (default: all, if it pays)")
    _add_reading_options(parser)
    parser.set_defaults(run=_compare)


def _budget(text: str) -> int | str | None:
    if text in ("auto", "all"):
        return None if text == "all" else text
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a whole number or 'all', not {text!r}") from None


def _compare(args: argparse.Namespace) -> int:
    from alnb.tables import ReadOptions, read_table

    if args.report:
        check_output(args.report)
    options = {field.name: getattr(args, field.name) for field in fields(ReadOptions)}
    if args.group:  # its cells are then taken as they stand
        options["drop"] = [*options["drop"], args.group]
    table = read_table(args.table, args.label, **options)
    if sys.stderr.isatty():  # so that a misread file is seen before a long wait
        print(table.describe()[0], end="\n\n", file=sys.stderr)

    from alnb.answers.compare import compare

    named = args.strategy or [defaults.STRATEGY]
    strategies = [name.strip() for given in named for name in given.split(",")]
    settings = {name: value for name, value in vars(args).items() if name in SETTINGS}
    with own_code(args.classifier, args.metric, *strategies), _printing(args):
        result = compare(table, strategies=strategies, groups=args.group, **settings)
    print(json.dumps(result.to_dict(), indent=2, allow_nan=False) if args.json else result)
    with _printing(args):
        print(f"\n{result.table}")
        if args.report:
            print(f"\nReport: {result.write_report(args.report)}")
    return 0


def add_next(parser: argparse.ArgumentParser) -> None:
    """Choose the rows of a table to label next."""
    _add_campaign(parser, _next)
    add, size = parser.add_argument, defaults.ROUND_SIZE
    add("--size", type=int, default=size, metavar="N", help=f"rows to label (default: {size})")
    add("--out", type=_path, metavar="FILE.csv", help="default: TABLE.LABEL.round-N.csv")
    add("--strategy", default=defaults.STRATEGY, help=STRATEGY_HELP)


def add_status(parser: argparse.ArgumentParser) -> None:
    """Say how good the model is after the labels so far, with no test set."""
    _add_campaign(parser, _status)
    add = parser.add_argument
    add("--metric", default="auto", help="accuracy or balanced_accuracy (default: by shares)")
    _add_outputs(parser)


def add_predict(parser: argparse.ArgumentParser) -> None:
    """Write the table with its labels merged in and the other rows predicted."""
    _add_campaign(parser, _predict)
    add = parser.add_argument
    add("--out", type=_path, metavar="FILE.csv", required=True, help="where to write the table")


def _add_campaign(parser: argparse.ArgumentParser, run: Any) -> None:
    add = parser.add_argument
    add("table", type=_path, help="a table, with or without labels; it is never changed")
    add("--label", metavar="COLUMN", required=True, help="the classes; the table may lack it")
    add("--record", type=_path, metavar="FILE.json", help="default: beside the table")
    add = parser.add_argument_group("the campaign (say each once: it is remembered)").add_argument
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    files: dict[str, Any] = several | {"type": _path, "metavar": "FILE"}
    add("--classes", metavar="LABEL", help="all the classes; any other label is refused", **several)
    add("--allow", metavar="LABEL", help="is a class, though it looks like a slip", **several)
    add("--labels", help="a batch that came back under another name", **files)
    add("--test-rows", help="a random batch to score on, and never to learn from", **files)
    add("--random-labels", action="store_true", help="the table's labelled rows are a random draw")
    add("--take-back", type=int, metavar="ROUND", help="free its unanswered rows", **several)
    add("--classifier", help=f"{CLASSIFIER_HELP} (default: linear)")
    add("--seed", type=int, metavar="N", help="of every random draw (default: 0)")
    _add_reading_options(parser)
    parser.set_defaults(run=run, out=None, strategy=defaults.STRATEGY)


def _path(text: str) -> Path:
    return Path(text).expanduser()


@contextlib.contextmanager
def _campaign(args: argparse.Namespace) -> Iterator[Any]:
    """The `StoredCampaign`, under its lock. `status` may also read one that it cannot save."""
    from alnb.answers.record import record_path
    from alnb.answers.stored import StoredCampaign

    if not args.table.is_file():
        raise ValueError(f"There is no file {str(args.table)!r}. Check the name and the folder.")
    if args.out and args.out.suffix.lower() != ".csv":
        raise ValueError(f"--out is written as CSV. Name it {args.out.stem or 'batch'}.csv.")
    args.classes = args.classes[0].split(",") if len(args.classes) == 1 else args.classes
    path = args.record or record_path(args.table, args.label)
    can_write = os.access(path.parent, os.W_OK) or not path.parent.exists()
    if not can_write and args.command != "status":
        raise ValueError(f"Cannot write {path}. Keep the record elsewhere with --record FILE.json.")
    lock_path = path.absolute().with_name(f".{path.name}.lock")
    with (
        own_code(args.classifier or "", args.strategy),
        lock(lock_path, WAIT) if can_write else contextlib.nullcontext(),
    ):
        stored = StoredCampaign(path, vars(args))
        if args.command != "status":
            notes = (f"Note: {note}" for note in stored.notes)
            print(*stored.describe(), *notes, sep="\n", end="\n\n", flush=True)
        yield stored
        if can_write and args.command == "status":  # the others save as they write
            stored.save()


def _next(args: argparse.Namespace) -> int:
    with _campaign(args) as stored:
        print(stored.write_batch(args.out, args.size))
    again = " with another --out, or none" if args.out else ""
    test = " If it is a test set, give it to the next command with --test-rows."
    print(
        f"Fill in its column {stored.cells.label!r} (write skip to pass a row over), and save it "
        f"there. Then run `alnb next` again{again}; `alnb status` says how it is going."
        f"{test if args.strategy == 'random' else ''}"
    )
    return 0


def _status(args: argparse.Namespace) -> int:
    if args.report:
        check_output(args.report)
    with _printing(args), _campaign(args) as stored:
        status = stored.campaign.status(args.metric)
        status.notes += stored.notes
        print(status, "", *stored.describe(), sep="\n")
        if args.report:
            print(f"\nReport: {status.write_report(args.report, stored.cells.name)}")
    if args.json:
        print(json.dumps(status.to_dict(), indent=2))
    return 0


def _predict(args: argparse.Namespace) -> int:
    with _campaign(args) as stored:
        print(stored.write_predictions(args.out))
    return 0


def _add_outputs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="print one JSON object; all else goes to stderr")
    add("--report", type=_path, metavar="FILE.html", help="also write a self-contained page")


def _printing(args: argparse.Namespace) -> contextlib.AbstractContextManager[Any]:
    """Keep standard output for the JSON, if that is asked for."""
    return contextlib.redirect_stdout(sys.stderr if args.json else sys.stdout)


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (all detected by default)").add_argument
    several: dict[str, Any] = {"action": "append", "default": []}
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--no-header", dest="header", action="store_false", help="columns are called 1, 2, 3...")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--separator", metavar="CHAR", help="one character, or 'tab'")
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--dates", metavar="ORDER", help="day-first or month-first")
    add("--last-year", metavar="YEAR", type=int, help="the latest that two digits may stand for")
    add("--missing", metavar="TEXT", help="also means a missing value (repeatable)", **several)
    add("--not-missing", metavar="TEXT", help="is a value or a class (repeatable)", **several)
    add("--unlabelled", metavar="LABEL", help="counts as no label (repeatable)", **several)
    add("--drop", metavar="COLUMN", help="leave out (repeatable)", **several)
    add("--keep", metavar="COLUMN", help="use, though it looks like a leak (repeatable)", **several)
    add("--categorical", metavar="COLUMN", help="read as categories (repeatable)", **several)
    add("--keep-case", action="store_true", help="'a' and 'A' are different values")


@contextlib.contextmanager
def own_code(*names: str) -> Iterator[None]:
    """Find `my_module:name` in the working folder, and show each warning as a one-line note."""
    if any(":" in name for name in names):
        sys.path.append(os.getcwd())
    with warnings.catch_warnings(action="default", category=UserWarning):
        warnings.showwarning = lambda message, *_, **__: print(f"Note: {message}", file=sys.stderr)
        yield
