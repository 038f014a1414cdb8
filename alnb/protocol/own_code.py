"""A user's own modules: finding them, running what their files say now, and noticing a change.

A module is the user's own unless it is alnb, part of Python, or installed in site-packages.

Results depend as well on the files that such code reads, and Python tells an audit hook of each one
that is opened. A file is known by a name that holds on another machine: `mine:../settings.json`
from the folder of module `mine`, or `:settings.json` from the current folder, if that is how the
code asked for it.
"""

import ast
import contextlib
import hashlib
import importlib
import importlib.util
import inspect
import os
import symtable
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from alnb.checks import imported

Sources = dict[str, tuple[Path, bytes]]  # a module's name -> its file and what that holds
Dotted = tuple[str, ...]  # such as ("helpers", "distance")

_NOT_DATA = {"site-packages", "dist-packages", "__pycache__", ".py", ".nbi", ".nbc"}
_SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib", "/usr/share/")

_searched: list[str] = []
_loaded: dict[str, Sources] = {}  # for each module that a study names, what it was imported from
_watched: dict[str, int] = {}  # a module -> when it was imported
_read: dict[tuple[str, int, Path], int | None] = {}  # a module, a line, a file -> its time then
_written: set[Path] = set()  # logs and caches, which are no input


def search(folders: Iterable[Path]) -> None:
    """Look for modules in `folders`: after Python's own places, but before an earlier study's."""
    new = list(dict.fromkeys(str(folder) for folder in folders))
    earlier = [folder for folder in _searched if folder in sys.path and folder not in new]
    sys.path[:] = [folder for folder in sys.path if folder not in _searched]
    _searched[:] = [folder for folder in (*new, *earlier) if folder not in sys.path]
    sys.path.extend(_searched)


def load(what: str, path: str) -> Any:
    """Import "module:attribute" as its files are now, even if they were edited since last time."""
    module = path.partition(":")[0]
    importlib.invalidate_caches()
    sources = own_sources(module)
    if _loaded.get(module) != sources or _have_changed(sources):
        _watch(sources)
        packages = {name.partition(".")[0] for name in sources}
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]
        for file, _ in sources.values():
            # Python trusts a compiled file if its source has the same size, to the same second.
            with contextlib.suppress(OSError):  # absent, or in a folder that nobody can edit
                Path(importlib.util.cache_from_source(str(file))).unlink()
    found = imported(what, path)
    _loaded[module] = sources
    return found


def origin(top: str) -> str | None:
    """The file that importing the top-level module `top` would run, or such as "built-in"."""
    importlib.invalidate_caches()
    spec = importlib.util.find_spec(top) if top in sys.stdlib_module_names else None
    spec = spec or PathFinder.find_spec(top)
    if spec is None or spec.origin is None:
        return None
    return str(Path(spec.origin).resolve()) if spec.has_location else spec.origin


def own_sources(module: str) -> Sources:
    """The user's own modules that importing `module` may run, itself included."""
    found: Sources = {}
    waiting, seen = [tuple(module.split("."))], set()
    while waiting:
        if not (name := waiting.pop()) or name in seen:
            continue
        seen.add(name)
        waiting.append(name[:-1])
        if file := _own_file(name):
            found[".".join(name)] = file, file.read_bytes()
            for node in ast.walk(_parsed(found[".".join(name)][1])):
                waiting += [target for _, _, target in _imports(node, name, file)]
    return found


def code_behind(what: str, path: str) -> tuple[Any, str | None]:
    """The code that "module:attribute" runs, and its library and version if it is installed.

    Of the user's own modules this is every statement that the attribute reaches by name, through
    any imports, without comments, docstrings or layout. So a new function beside it changes
    nothing, and an edit to a helper does. Of anything else it is the attribute's own source.
    """
    value = load(what, path)
    module = path.partition(":")[0]
    if module in _loaded[module]:
        return _statements_used(path, _loaded[module]), None
    top = module.partition(".")[0]
    library = f"{top} {getattr(sys.modules[top], '__version__', '')}".strip()
    is_code = inspect.isroutine(value) or inspect.isclass(value)
    try:
        source = inspect.getsource(value if is_code else type(value))
    except (OSError, TypeError):  # compiled, or typed at a prompt
        source = None
    if top == "__main__" and source is None:
        raise ValueError(f"The source of the {what} {path!r} is unknown. Put it in a module.")
    return source, None if top == "__main__" else library


def files_behind(path: str) -> list[str]:
    """The names of the files that the code of "module:attribute" has read so far."""
    sources = _loaded.get(path.partition(":")[0], {})
    used = {text for _, texts in _statements_used(path, sources) for text in texts}
    return sorted(
        name
        for module, (_, source) in sources.items()
        for statement in _parsed(source).body
        if ast.unparse(statement) in used
        for name in _read_at(module, statement.lineno, statement.end_lineno or 0)
    )


def _own_file(name: Dotted) -> Path | None:
    """The source of a module, found without importing it; None unless it is the user's own."""
    top, *rest = name
    if not top.isidentifier() or top in ("alnb", "__main__", *sys.stdlib_module_names):
        return None
    spec = PathFinder.find_spec(top)
    if spec is None and getattr(sys.modules.get(top), "__spec__", True):
        spec = importlib.util.find_spec(top)  # an editable install has a finder of its own
    if spec is None:
        return None
    files = [Path(spec.origin)] if spec.origin and not rest else []
    for folder in spec.submodule_search_locations or () if rest else ():
        files += [Path(folder, *rest, "__init__.py"), Path(folder, *rest[:-1], f"{rest[-1]}.py")]
    file = next((file for file in files if file.suffix == ".py" and file.is_file()), None)
    return None if file is None or {"site-packages", "dist-packages"} & {*file.parts} else file


def _parsed(source: bytes) -> ast.Module:
    """A module without its docstrings. One that does not parse is empty; its import says why."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.Module([], [])
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [line for line in node.body if not _is_remark(line)] or [ast.Pass()]
    return tree


def _is_remark(line: ast.stmt) -> bool:
    """Whether a statement does nothing on import: a docstring, or the block that runs a script."""
    if isinstance(line, ast.If):
        return ast.unparse(line.test) == "__name__ == '__main__'" and not line.orelse
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _imports(node: ast.AST, module: Dotted, file: Path) -> Iterator[tuple[str, Dotted, Dotted]]:
    """For each name that an import binds: that name, what it stands for, and what is loaded."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            parts = tuple(alias.name.split("."))
            yield alias.asname or parts[0], parts if alias.asname else parts[:1], parts
    elif isinstance(node, ast.ImportFrom):
        package = module if file.name == "__init__.py" else module[:-1]
        base = package[: len(package) + 1 - node.level] if node.level else ()
        base += tuple(node.module.split(".")) if node.module else ()
        for alias in node.names:
            target = base if alias.name == "*" else (*base, alias.name)
            yield alias.asname or alias.name, target, target


def _statements_used(path: str, sources: Sources) -> list[tuple[str, list[str]]]:
    """Each global name that `path` reaches, with the statements that give it its value."""
    modules = {tuple(name.split(".")): _Module(name, *source) for name, source in sources.items()}
    found: dict[str, list[str]] = {}
    waiting, seen = [tuple(path.replace(":", ".").split("."))], set()
    while waiting:
        if (target := waiting.pop()) in seen or not (module := _home(target, modules)):
            continue
        seen.add(target)
        rest = target[len(module.name) :][:4]  # cut short, so that circles of imports end
        for name, *attributes in [rest, ("",)] if rest else [(name,) for name in module.texts]:
            if name in module.texts:
                found[".".join([*module.name, name])] = module.texts[name]
                waiting += module.uses[name]
                waiting += [(*origin, *attributes) for origin in module.origins[name]]
            waiting += [(*origin, name, *attributes) for origin in module.origins["*"] if name]
    return sorted(found.items())


def _home(target: Dotted, modules: dict[Dotted, "_Module"]) -> "_Module | None":
    """The own module that `target` is or lies in. A package's own name hides its submodule's."""
    package = modules.get(target[:-1])
    if package and target[-1] in package.texts and target not in package.origins[target[-1]]:
        return package
    return next(
        (modules[target[:i]] for i in range(len(target), 0, -1) if target[:i] in modules), None
    )


class _Module:
    """For each global name: the statements that set it, what they use, and where it is from.

    The empty name stands for statements that may affect anything, such as a loop or a bare call.
    """

    def __init__(self, name: str, file: Path, source: bytes) -> None:
        self.name, self.file = tuple(name.split(".")), file
        self.texts: dict[str, list[str]] = defaultdict(list)
        self.uses: dict[str, list[Dotted]] = defaultdict(list)
        self.origins: dict[str, list[Dotted]] = defaultdict(list)
        for statement in _parsed(source).body:
            for bound, origin, _ in _imports(statement, self.name, file):
                self.texts[bound] = list(dict.fromkeys([*self.texts[bound], ".".join(origin)]))
                self.origins[bound].append(origin)
            if not isinstance(statement, ast.Import | ast.ImportFrom | ast.Pass):
                for bound in _names_set(statement):
                    self.texts[bound].append(ast.unparse(statement))
                    self.uses[bound] += self._used(statement)

    def _used(self, statement: ast.stmt) -> list[Dotted]:
        chains = list(_chains(statement))
        names = set(_globals_read(symtable.symtable(ast.unparse(statement), "", "exec")))
        used = [(*self.name, *chain) for chain in chains if chain[0] in names]
        if names & {"globals", "eval", "exec"}:  # they may reach anything
            used.append(self.name)
        for node in ast.walk(statement):  # imports inside a function, or under `try`
            for bound, origin, _ in _imports(node, self.name, self.file):
                used += [(*origin, *chain[1:]) for chain in chains if chain[0] == bound] or [origin]
        return used


def _names_set(statement: ast.stmt) -> set[str]:
    """The global names that a top-level statement defines or alters; the empty name if unclear."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        declared = (node.names for node in ast.walk(statement) if isinstance(node, ast.Global))
        return {statement.name}.union(*declared)
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        return {chain[0] for target in targets for chain in _chains(target)}
    return {""}


def _chains(node: ast.AST) -> Iterator[Dotted]:
    """Each name in `node` with the attributes that follow it: `a.b.c(d)` has a.b.c and d."""
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes, node = [node.attr, *attributes], node.value
    if isinstance(node, ast.Name):
        yield (node.id, *attributes)
    for child in ast.iter_child_nodes(node):
        yield from _chains(child)


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_referenced() and (symbol.is_global() or scope.get_type() != "function"):
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _globals_read(inner)


def _watch(modules: Iterable[str]) -> None:
    """Note from now on what these modules read. They are about to be imported anew."""
    if (modules := set(modules)) and not _watched:
        sys.addaudithook(_notice)
    _watched.update(dict.fromkeys(modules, time.time_ns()))
    for earlier in [read for read in _read if read[0] in modules]:
        del _read[earlier]


def _notice(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not isinstance(arguments[0], str | os.PathLike):
        return
    path, frame = Path(arguments[0]), sys._getframe()
    if _NOT_DATA & {*path.parts, path.suffix} or str(path).startswith(_SYSTEM):
        return
    while (module := frame.f_globals.get("__name__", "")) not in _watched:
        if module == "importlib._bootstrap" or not frame.f_back:  # a library's own affair
            return
        frame = frame.f_back
    saved = _read.setdefault((module, frame.f_lineno, path), _time(path))
    is_fresh = _watched[module] < (saved or 0) <= time.time_ns()  # as another program's answer is
    if is_fresh or arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _written.add(path)


def _time(path: Path) -> int | None:
    return path.stat().st_mtime_ns if os.path.isfile(path) else None


def _have_changed(modules: Iterable[str]) -> bool:
    """Whether a file was saved since one of these modules read it."""
    read = (item for item in list(_read.items()) if item[0][0] in modules)
    return any(path not in _written and _time(path) != then for (*_, path), then in read)


def _read_at(module: str, first: int, last: int) -> list[str]:
    """The names of the files that these lines of a module have read."""
    top = module.partition(".")[0]
    paths = {path for at, line, path in list(_read) if at == module and first <= line <= last}
    return [
        f"{top}:{Path(os.path.relpath(path, _folder(top))).as_posix()}"
        if path.is_absolute() and path.drive == _folder(top).drive
        else f":{path.as_posix()}"
        for path in paths - _written
    ]


def _folder(top: str) -> Path:
    spec = PathFinder.find_spec(top) if top else None
    return Path(spec.origin).parent if spec and spec.origin else Path()


def located(name: str) -> Path:
    """Where the file of this name is."""
    top, _, path = name.partition(":")
    return _folder(top) / path


def checksum(name: str) -> str | None:
    """Of the file of this name, whatever its line ends; None if it is absent."""
    saved = _time(path := located(name).absolute())
    return None if saved is None else _checksum(path, saved)


@cache
def _checksum(path: Path, saved: int) -> str:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:12]
