"""What a sweep simulates: a grid of cells under a protocol, and the YAML file that states it."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import combinations, islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from alnb.checks import one_of, whole_number
from alnb.protocol import FACTORS, Cell, Protocol, in_order, own_code
from alnb.protocol.definitions import Definition, define_all

if TYPE_CHECKING:
    from alnb.learning.experiment import Simulator

MAX_CELLS = 100_000
EXAMPLE = Cell("sd7", "continuous", 2, "logreg", 25, 0.2)
"""Supplies the factors that notebook 04 is not given."""


@dataclass(frozen=True)
class Design:
    """What to simulate.

    Attributes
    ----------
    folder : where users' modules are looked for, beside the current folder.
    file : the name and the content of the study file, which the store keeps.
    """

    cells: tuple[Cell, ...]
    protocol: Protocol
    name: str = "study"
    description: str = ""
    folder: Path | None = None
    file: tuple[str, bytes] | None = None

    def check(self, blame: Callable[..., Any] = lambda *keys: nullcontext()) -> "Simulator":
        """Refuse what cannot be simulated, before anything is; else return what will do it.

        Each step runs inside `blame(*keys)`, with the keys of a study file that may be at fault.
        """
        from alnb.learning.experiment import Simulator

        for part in self.protocol.own_parts(self.cells):
            with blame("methods" if part.kind == "method" else part.kind):
                self._load(part)
        simulator = Simulator(self.protocol)
        with blame("metric", "methods"):
            simulator.check_methods()
        with blame("bayes_error", "n_initial", "budget", "dimension", "task"):
            simulator.check_tasks(self.cells)
        with blame("classifier"):
            simulator.check_classifiers(self.cells)
        return simulator

    def _load(self, part: Definition) -> None:
        """Import a part's code as its files are now, and refuse a name that would mislead."""
        from alnb.classifiers import CLASSIFIERS
        from alnb.learning.strategies import STRATEGIES
        from alnb.tasks import is_task

        taken = {"classifier": CLASSIFIERS, "method": STRATEGIES}.get(part.kind, ())
        if part.name in taken or (part.kind == "task" and is_task(part.name)):
            raise ValueError(
                f"{part.name} is the name of a built-in {part.kind}, which this one differs from. "
                "Give its entry another `name`."
            )
        if not (path := part.import_path):
            return
        own_code.search(folder for folder in (self.folder, Path.cwd()) if folder)
        top = path.partition(":")[0].partition(".")[0]
        beside, found = (self.folder or Path()).resolve() / f"{top}.py", own_code.origin(top)
        if self.folder and beside.is_file() and found != str(beside.resolve()):
            raise ValueError(f"Python imports {top} from {found}, not from {beside}. Rename yours.")
        own_code.load("strategy" if part.kind == "method" else part.kind, path)


def factor_values(name: str, values: Any, folder: str | Path = ".") -> list[Any]:
    """A factor's value, or a list of them, checked. Tasks and classifiers become definitions."""
    if isinstance(values, str) and "," in values and not Path(folder, values).exists():
        raise ValueError(f"Put the values of {name} in square brackets: [{values}].")
    if isinstance(values, list | tuple | dict) and not values:
        raise ValueError(f"{name} has no values. List one or more, or leave it out.")
    if name in ("task", "classifier"):
        parts = define_all(name, values, folder)
        own = [{k: factor_values(k, x) for k, x in part.factors.items()} for part in parts]
        return [replace(part, factors=x) for part, x in zip(parts, own, strict=True)]
    listed = values if isinstance(values, list | tuple) else [values]
    if None in listed:
        raise ValueError(f"{name} has an empty value. Give one, or leave {name} out.")
    return list(dict.fromkeys(getattr(replace(EXAMPLE, **{name: x}), name) for x in listed))


def grid(factors: Mapping[str, Sequence[Any]]) -> list[Cell]:
    """Every combination of the factors' values. A factor left out has those of Table 1.

    Tasks and classifiers are names or definitions. What does not apply to a task stays empty.
    """
    values = {**FACTORS, "replicate": (0,), **factors}
    values["classifier"] = [part.name for part in define_all("classifier", values["classifier"])]
    grids: list[dict[str, Any]] = [
        {name: [None] if x is None else x for name, x in task.applied(values).items()}
        | {"task": [task.name]}
        for task in define_all("task", values["task"])
    ]
    check_size(sum(math.prod(map(len, one.values())) for one in grids))
    rows = (dict(zip(one, row, strict=True)) for one in grids for row in product(*one.values()))
    return list(dict.fromkeys(Cell(**row) for row in rows))


def defining(protocol: Protocol, factors: Mapping[str, Sequence[Any]]) -> Protocol:
    """The protocol with the definitions that `factor_values` gave for tasks and classifiers."""
    parts = [part for name in ("task", "classifier") for part in factors.get(name, ())]
    return protocol.defining(
        *(protocol.entry(p.kind, p.name) if p.is_its_name else p for p in parts)
    )


def check_size(cells: int) -> None:
    """Refuse a grid too large to be meant."""
    if cells > MAX_CELLS:
        raise ValueError(
            f"The grid has {cells:,} cells, and a sweep takes at most {MAX_CELLS:,}. "
            "List fewer values or replicates, or split the study into several files."
        )


def sample_datasets(cells: Sequence[Cell], count: int) -> list[Cell]:
    """The cells of `count` data sets that spread evenly over the factors' values."""
    datasets = list({cell.dataset for cell in cells})
    if count > len(datasets):
        raise ValueError(f"The grid has only {len(datasets)} data sets, so {count} is too many.")
    chosen = set(islice(balanced(datasets), count))
    return [cell for cell in cells if cell.dataset in chosen]


def balanced(rows: Sequence[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    """Rows of factor values, in an order whose every beginning is nearly balanced.

    Each next row is the one whose values, and then whose pairs of values, have been used least,
    among up to 300 candidates. The order depends on nothing but the set of rows.
    """
    shuffler = random.Random(0)  # only random() is promised to stay the same in later Pythons
    waiting = iter(sorted(sorted(rows, key=in_order), key=lambda _: shuffler.random()))
    candidates = list(islice(waiting, 300 if len(rows) < 3000 else 10))
    used: Counter[Any] = Counter()

    def wear(row: tuple[Any, ...]) -> tuple[int, int]:
        values = list(enumerate(row))
        return sum(used[x] for x in values), sum(used[pair] for pair in combinations(values, 2))

    while candidates:
        row = min(candidates, key=wear)
        candidates.remove(row)
        candidates.extend(islice(waiting, 1))
        used.update([*enumerate(row), *combinations(enumerate(row), 2)])
        yield row


PRESETS = ("quick", "paper")
SETTINGS = Protocol().settings()
KEYS = [*FACTORS, "replicate", "replicates", "sample_datasets", "description", *SETTINGS]
_TEXT_KEYS = ["name", "label", "group", "sheet", "sha256", "drop", "keep", "categorical"]
_TEXT_KEYS += ["missing", "not_missing", "unlabelled"]


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number and `label: no` as text, and refuses a key that comes twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for position, (key, value) in enumerate(node.value):
            if key.value in _TEXT_KEYS and ("table" in keys or "use" in keys):
                for item in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if isinstance(item, yaml.ScalarNode) and item.value:
                        item.tag = "tag:yaml.org,2002:str"
            if key.value in keys[:position]:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} comes twice", key.start_mark)
        return super().construct_mapping(node, deep)


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), list("-+0123456789")
)


def preset(name: str) -> Design:
    """A study that comes with alnb: `"quick"` or `"paper"`."""
    return read_study(Path(__file__).parent / "presets" / f"{one_of('preset', name, PRESETS)}.yaml")


def read_study(path: str | Path) -> Design:
    """Read and check a study file. An error names the line and the key at fault."""
    path = Path(path).expanduser()
    entries, lines = _entries(path)
    folder = path.resolve().parent

    @contextmanager
    def blame(*keys: str) -> Iterator[None]:
        """Prefix an error with the place of the first of `keys` that it names, or of the last."""
        try:
            yield
        except ValueError as error:
            key = next((key for key in keys if re.search(rf"\b{key}\b", str(error))), keys[-1])
            line = f", line {lines[key]}" if key in lines else ""
            raise ValueError(f"{path}{line} ({key}): {error}") from error

    factors: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    for key, value in entries.items():
        with blame(key):
            if one_of("key", key, KEYS) in SETTINGS:
                lone = isinstance(SETTINGS[key], list) and isinstance(value, str | int | float)
                settings[key] = [value] if lone else value
                if key == "methods":
                    Protocol(methods=settings[key])
            elif key == "replicates":
                if "replicate" in entries:
                    raise ValueError("Give a number of replicates or a replicate list, not both.")
                check_size(whole_number(key, value, 1))
                factors["replicate"] = range(value)
            elif key in (*FACTORS, "replicate"):
                factors[key] = factor_values(key, value, folder)
    with blame(*settings):
        protocol = Protocol.from_settings(settings)
    with blame("classifier", "task"):
        protocol = defining(protocol, factors)
    cells = grid(factors)
    if "sample_datasets" in entries:
        with blame("sample_datasets"):
            count = whole_number("sample_datasets", entries["sample_datasets"], 1)
            cells = sample_datasets(cells, count)
    description = str(entries.get("description") or "").strip()
    name = path.name if path.suffix in (".yaml", ".yml") else f"{path.name}.yaml"
    file = name.lstrip("."), path.read_bytes()
    design = Design(tuple(cells), protocol, path.stem, description, folder, file)
    design.check(blame)
    return design


def _entries(path: Path) -> tuple[dict[str, Any], dict[str, int]]:
    """The file's keys with their values and lines. Settings may also sit under `protocol:`."""
    if not path.is_file():
        hint = f" For the preset, use --preset {path}." if str(path) in PRESETS else ""
        raise FileNotFoundError(f"There is no study file {path}.{hint}")
    entries: dict[str, Any] = {}
    lines: dict[str, int] = {}
    try:
        loader = _Loader(path.read_bytes())
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode) or not root.value:
            raise ValueError(
                f"{path} must map factors to lists, in lines like `classifier: [logreg, qda]`."
            )
        for name, node in root.value:
            nested = name.value == "protocol" and isinstance(node, yaml.MappingNode)
            for key_node, value_node in node.value if nested else [(name, node)]:
                key, line = str(key_node.value), key_node.start_mark.line + 1
                if key in entries:
                    raise ValueError(
                        f"{path}, line {line} ({key}): line {lines[key]} has it too. Keep one."
                    )
                entries[key], lines[key] = loader.construct_object(value_node, deep=True), line
    except yaml.MarkedYAMLError as error:
        marks = [mark for mark in (error.context_mark, error.problem_mark) if mark]
        where = " to ".join(dict.fromkeys(str(mark.line + 1) for mark in marks))
        raise ValueError(f"{path}, line {where}: not valid YAML ({error.problem}).") from error
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not plain text. Save it as UTF-8.") from error
    return entries, lines
