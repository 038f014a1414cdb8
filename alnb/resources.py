"""Where the notebooks and the published data are: in a checkout, or inside the installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def data_folder() -> Path:
    """The folder of published results, which holds the study in `study/`. Treat it as read-only."""
    return _folder("data")


def notebook_folder() -> Path:
    """The folder of notebooks, each an `NN_name.py` with its executed `NN_name.ipynb`."""
    return _folder("notebooks")


def _folder(name: str) -> Path:
    # pyproject.toml maps both folders into alnb/bundled when it builds a wheel.
    bundled = _PACKAGE / "bundled"
    folder = (bundled if bundled.is_dir() else _PACKAGE.parent) / name
    if not folder.is_dir():
        raise FileNotFoundError(
            f"alnb's {name} folder is missing from {folder.parent}. "
            f"Reinstall alnb, or in a checkout run `git restore {name}`."
        )
    return folder
