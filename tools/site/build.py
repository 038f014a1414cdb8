"""Assemble the site's folder."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pygments.formatters import HtmlFormatter

from alnb.files import fingerprint, is_ours
from tools.site.frames import CONTROLS, draw_frames
from tools.site.front import answer, short_names
from tools.site.links import relink
from tools.site.pages import TEMPLATES, Page, read_page
from tools.site.slides import topics
from tools.site.students import student_copy

LECTURES = range(7, 10)
PARTS = [
    ("The study", "The paper's simulation, from its tasks to its findings.", [*range(1, 7), 10]),
    ("The theory", "When asking for labels provably helps.", [*LECTURES, 11, 19, 20]),
    ("Beyond the paper", "Random tasks, real tables, texts and images.", [*range(13, 18), 21, 22]),
    ("Your own data", "Would it pay, and how is the labelling going?", [12, 18]),
]
WRITTEN = ".written"  # the fingerprints of a site's files, by which the next build knows them
FROM_NPM = {
    "mathjax.js": "mathjax/es5/tex-svg-full.js",  # one file, with its fonts inside
    "mathjax.LICENSE.txt": "mathjax/LICENSE",
    "reveal.js": "reveal.js/dist/reveal.js",
    "reveal.css": "reveal.js/dist/reveal.css",
    "reveal.LICENSE.txt": "reveal.js/LICENSE",
}
NODE_MODULES = Path(__file__).resolve().parents[2] / "node_modules"


def build(root: Path, out: Path, jobs: int | None = None) -> None:
    """Build the site of the repository at `root`. An unedited site in `out` is replaced whole.

    The sliders' frames are drawn by `jobs` processes (by default, one a core) and kept in `build/`.
    """
    written = {*(out / WRITTEN).read_text().split()} if (out / WRITTEN).exists() else set()
    if foreign := [path for path in _files(out) if not is_ours(path, written)]:
        raise ValueError(
            f"{foreign[0]} would be lost: it was edited, or is no part of a site. Move it away, "
            "or name a new folder."
        )
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=".site-") as scratch:
        fresh = Path(scratch) / "site"
        _write_assets(fresh / "assets")
        _write_pages(root, fresh, jobs)
        _write_notebooks(root, fresh)
        _write(fresh / WRITTEN, "\n".join(fingerprint(x.read_bytes()) for x in _files(fresh)))
        if out.exists():
            shutil.rmtree(out)
        fresh.rename(out)


def _files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("[!.]*")) if path.is_file()]


def _write_assets(assets: Path) -> None:
    shutil.copytree(Path(__file__).parent / "static", assets)
    for name, source in FROM_NPM.items():
        if not (NODE_MODULES / source).exists():
            raise FileNotFoundError(f"node_modules/{source} is missing. Run `npm install`.")
        shutil.copyfile(NODE_MODULES / source, assets / name)
    colours = HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
    _write(assets / "code.css", "\n".join(colours))


def _write_pages(root: Path, site: Path, jobs: int | None) -> None:
    def read(pattern: str) -> list[Page]:
        return [read_page(root, path.relative_to(root)) for path in sorted(root.glob(pattern))]

    notebooks = read("notebooks/*.ipynb")
    manual = read("README.md") + read("docs/*.md") + read("CHANGELOG.md")
    pages = notebooks + manual
    for page in pages:
        for file in relink(page, pages, root):
            _write(site / file, (root / file).read_bytes())
        for address, image in page.images.items():
            _write(site / "images" / Path(address).name, image)

    lectures = [page for page in notebooks if page.number in LECTURES]
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined
    )
    templates.globals.update(
        parts=[
            (name, blurb, [page for page in notebooks if page.number in numbers])
            for name, blurb, numbers in PARTS
        ],
        notebooks=notebooks,
        lectures=lectures,
        manual=manual,
        names=short_names(manual[0], notebooks),
    )
    # A widget made by `interact` needs a kernel. The others are Explorers, which can be drawn now.
    widgets = {page.number: page.body.select(".widget") for page in notebooks}
    drawn = [
        page
        for page in notebooks
        if widgets[page.number] and not any("@interact" in x.text for x in widgets[page.number])
    ]
    frames = draw_frames([root / page.source for page in drawn], root / "build" / "frames", jobs)
    for page in drawn:
        _add_explorers(page, frames[page.source.stem], site, templates)

    def render(template: str, address: str, **values: object) -> None:
        up = "../" * address.count("/")
        _write(site / address, templates.get_template(template).render(up=up, **values))

    render("index.html.j2", "index.html", page=None, answer=answer(manual[0]))
    for series in (notebooks, manual):
        for before, page, after in zip([None, *series], series, [*series[1:], None], strict=False):
            render("page.html.j2", page.address, page=page, before=before, after=after)
    for page in lectures:
        render("slides.html.j2", f"slides/{page.source.stem}.html", page=page, topics=topics(page))


def _add_explorers(page: Page, folders: list[Path], site: Path, templates: Environment) -> None:
    """Put sliders over frames in place of each note that a widget needs a kernel."""
    for position, (note, folder) in enumerate(zip(page.body.select(".live"), folders, strict=True)):
        address = f"frames/{page.number:02}-{position + 1}"
        shutil.copytree(folder, site / address, ignore=shutil.ignore_patterns(CONTROLS))
        controls = json.loads((folder / CONTROLS).read_text(encoding="utf-8"))
        html = templates.get_template("explorer.html.j2").render(controls, address=f"../{address}")
        note.replace_with(BeautifulSoup(html, "html.parser").select("figure")[0])


def _write_notebooks(root: Path, site: Path) -> None:
    for path in sorted(root.glob("notebooks/*.ipynb")):
        _write(site / "notebooks" / path.name, path.read_bytes())
        student = student_copy(nbformat.read(path, as_version=4))
        _write(site / "students" / f"{path.stem}_student.ipynb", nbformat.writes(student))
    shutil.make_archive(str(site / "students"), "zip", root_dir=site, base_dir="students")


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
