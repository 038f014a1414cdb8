"""The released `python -m alnb.analysis.*` commands. Those that simulate sweep a study file."""

import shutil
from argparse import ArgumentParser
from pathlib import Path
from runpy import run_path
from typing import Any

import yaml

from alnb.cli import main
from alnb.protocol import FACTORS
from alnb.released.guidance import guidance, leave_one_task_out
from alnb.released.guidance_page import HOW_TO_READ, how_it_held, look_up_table
from alnb.released.side_runs import READINGS
from alnb.resources import data_folder
from alnb.stats.power import save_trials
from alnb.study import load_experiments, load_study


def sensitivity(arguments: list[str] | None = None) -> int:
    args = _parser(datasets=24, forest_datasets=8, readings=list(READINGS)).parse_args(arguments)
    for name in args.readings:
        for file in sorted((data_folder() / "sensitivity" / name).glob("*.yaml")):
            count = args.forest_datasets if file.stem.endswith("_rf") else args.datasets
            if count and (status := _sweep(file, args.out / name, sample_datasets=count)):
                return status
    return 0


def real_tables(arguments: list[str] | None = None) -> int:
    file = data_folder() / "real_tables" / "real_tables.yaml"
    tasks = {task["name"]: task for task in yaml.safe_load(file.read_bytes())["task"]}
    parser = _parser(splits=6, tables=list(tasks), classifiers=list(FACTORS["classifier"]))
    args = parser.parse_args(arguments)
    chosen = [tasks[name] for name in dict.fromkeys(args.tables)]
    return _sweep(file, args.out, task=chosen, classifier=args.classifiers, replicates=args.splits)


def power(arguments: list[str] | None = None) -> None:
    args = (parser := _parser(study=None)).parse_args(arguments)
    if (args.out / "provenance.json").exists():
        parser.error(f"{args.out} holds finished runs. Name another folder.")
    save_trials(load_experiments(args.study), args.out)


def noise_sweep(arguments: list[str] | None = None) -> None:
    run_path(str(data_folder() / "noise_sweep" / "simulate.py"))["main"](arguments)


def guidance_page() -> None:
    advice = guidance(study := load_study())
    tables = [f"## {name}\n\n{look_up_table(advice, name)}" for name in advice.method.unique()]
    check = how_it_held(leave_one_task_out(study))
    print("# What to expect from active learning", HOW_TO_READ, *tables, check, sep="\n\n")


def _parser(**defaults: Any) -> ArgumentParser:
    parser = ArgumentParser()
    parser.add_argument("out", type=Path, help="the folder to write")
    for name, x in defaults.items():
        kinds: dict[type, Any] = {int: {"type": int}, list: {"nargs": "+", "choices": x}}
        parser.add_argument(f"--{name.replace('_', '-')}", default=x, **kinds.get(type(x), {}))
    return parser


def _sweep(file: Path, out: Path, **changes: Any) -> int:
    (folder := out / "study_files").mkdir(parents=True, exist_ok=True)
    for module in file.parent.glob("*.py"):
        shutil.copyfile(module, folder / module.name)
    (folder / file.name).write_text(yaml.safe_dump(yaml.safe_load(file.read_bytes()) | changes))
    return main(["sweep", str(folder / file.name), "--out", str(out)])
