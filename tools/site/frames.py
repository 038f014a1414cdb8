"""Draw in advance what each explorer of a notebook can show, with the notebook's own functions.

The notebook's code runs up to its last widget, and each widget draws a frame for every combination
of its stops. That takes minutes, so frames are kept under a digest of all that they depend on.
"""

import ast
import hashlib
import io
import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from importlib.metadata import version
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from PIL import Image

import alnb
from tools.site import stops

DPI = 120  # sharp across a slide of 1,280 pixels
CONTROLS = "controls.json"

Cell = tuple[str, Path | None]  # its code and, for a widget, the folder of its frames


def draw_frames(notebooks: list[Path], cache: Path, jobs: int | None) -> dict[str, list[Path]]:
    """For each notebook's name, a folder in `cache` for each widget. Draws those missing."""
    cells = {path.stem: _cells(path, cache) for path in notebooks}
    folders = {name: [folder for _, folder in code if folder] for name, code in cells.items()}
    missing = [name for name in cells if not all(folder.exists() for folder in folders[name])]
    cache.mkdir(parents=True, exist_ok=True)
    if missing:
        print(f"Drawing the sliders' frames of {', '.join(missing)}.", flush=True)
        with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
            list(pool.map(_run, missing, [cells[name] for name in missing]))
    for stale in set(cache.glob("[!.]*")).difference(*folders.values()):
        shutil.rmtree(stale)
    return folders


def _cells(notebook: Path, cache: Path) -> list[Cell]:
    package = Path(alnb.__file__).parent
    sources = [Path(__file__), Path(stops.__file__), *sorted(package.glob("theory/*.py"))]
    sources += [package / "plots" / f"{name}.py" for name in ("style", "parts", "theory")]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
    digest.update(" ".join(map(version, ["matplotlib", "numpy", "scipy"])).encode())
    cells: list[Cell] = []
    for cell in nbformat.read(notebook, as_version=4).cells:
        if cell.cell_type == "code":
            digest.update(cell.source.encode())
            is_widget = "widget" in cell.metadata.get("tags", [])
            cells.append((cell.source, cache / digest.hexdigest()[:16] if is_widget else None))
    return cells


def _run(name: str, cells: list[Cell]) -> None:
    import matplotlib

    from alnb.plots.theory import Explorer

    matplotlib.use("agg")
    last = max(at for at, (_, folder) in enumerate(cells) if folder and not folder.exists())
    variables: dict[str, Any] = {"__name__": "__main__"}
    for source, folder in cells[: last + 1]:
        code = ast.parse(source)
        ending = code.body.pop() if folder and isinstance(code.body[-1], ast.Expr) else None
        with redirect_stdout(io.StringIO()):  # with no kernel, `show` and `say` print
            exec(compile(code, name, "exec"), variables)
        if folder and not folder.exists():
            widget = ending and eval(ast.unparse(ending), variables)
            if not isinstance(widget, Explorer):
                raise ValueError(f"A widget cell of {name} must end with an Explorer:\n{source}")
            _draw(widget, folder)


def _draw(widget: Any, folder: Path) -> None:
    """Write a frame for each combination, named by the sliders' positions, as in 3-0.webp."""
    sliders = stops.sliders(widget.controls)
    width, height = widget.figure.canvas.get_width_height()
    widget.figure.set_dpi(DPI)
    with TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        fresh = Path(scratch) / "frames"
        fresh.mkdir()
        for positions in product(*(range(len(slider.values)) for slider in sliders)):
            if (values := stops.values_at(sliders, positions)) is not None:
                frame = Image.fromarray(widget.frame(*values)).convert("RGB")
                file = fresh / f"{'-'.join(map(str, positions))}.webp"
                frame.save(file, lossless=True, method=1, quality=20)
        shown = [slider._asdict() | {"values": None} for slider in sliders]
        about = {"sliders": shown, "steps": bool(widget.buttons), "width": width, "height": height}
        (fresh / CONTROLS).write_text(json.dumps(about), encoding="utf-8")
        fresh.rename(folder)
