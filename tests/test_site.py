"""The site builder, on a small repository made here. test_browser.py looks at the real site."""

import base64
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.site import build as builder
from tools.site.build import FROM_NPM, build

IMAGE = b"\x89PNG and so on"


def markdown_output(text):
    return new_output("display_data", {"text/markdown": text})


def lecture():
    figure = new_output("display_data", {"image/png": base64.b64encode(IMAGE).decode()})
    caption = markdown_output("**Figure.** Two curves. More detail.")
    solution = {"tags": ["solution"]}
    return new_notebook(
        cells=[
            new_markdown_cell("# 7. Why ask?\n\nSee the [limits](../docs/guide.md#known-limits)."),
            new_code_cell("seed = 0", metadata={"tags": ["parameters"]}),
            new_markdown_cell("## The idea\n\nIf $a_1 < b_1$ then $c*d*e$."),
            new_code_cell("def taught(): ..."),
            new_code_cell("show(plot())", outputs=[figure, caption]),
            new_code_cell("say(result)", outputs=[markdown_output("It is *42*.")]),
            new_code_cell("slider()", metadata={"tags": ["widget"]}),
            new_markdown_cell("## Exercises\n\nFirst exercise."),
            new_markdown_cell("secret reasoning", metadata=solution),
            new_code_cell("secret", metadata=solution, outputs=[markdown_output("secret 3")]),
            new_markdown_cell("Second exercise."),
            new_code_cell("secret", metadata=solution),
        ]
    )


@pytest.fixture
def root(tmp_path, monkeypatch):
    files = {
        "README.md": "# alnb\n\n[Lecture](notebooks/07_why.ipynb), [licence](LICENSE), [all](docs)",
        "LICENSE": "MIT",
        "docs/guide.md": "# Guide\n\n## Known limits\n\n[Home](../README.md)",
        "notebooks/07_why.ipynb": nbformat.writes(lecture()),
    } | {f"node_modules/{path}": "" for path in FROM_NPM.values()}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(builder, "NODE_MODULES", tmp_path / "node_modules")
    return tmp_path


@pytest.fixture
def site(root):
    build(root, root / "site")
    return root / "site"


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_page_has_maths_captions_and_folded_solutions(site):
    article = read(site / "notebooks" / "07_why.html").article
    assert "If $a_1 < b_1$ then $c*d*e$." in article.get_text()
    assert article.figure.img["alt"] == "Two curves"
    assert "More detail." in article.figure.figcaption.get_text()
    assert (site / "notebooks" / article.figure.img["src"]).read_bytes() == IMAGE
    assert [fold.get_text().count("secret") for fold in article.select(".answer")] == [3, 1]


def test_every_link_leads_to_a_file_of_the_site(site):
    for page in site.rglob("*.html"):
        for element in read(page).select("[href], [src]"):
            path = (element.get("href") or element["src"]).split("#")[0] or page.name
            assert (page.parent / path).is_file(), (page, path)
    links = [link["href"] for link in read(site / "README.html").article.select("a")]
    assert links == ["notebooks/07_why.html", "LICENSE"]


def test_slides_keep_the_teaching_and_drop_the_rest(site):
    deck = read(site / "slides" / "07_why.html")
    assert [h.get_text() for h in deck.select("h2")] == ["The question", "The idea", "Exercises"]
    for kept in ["Why ask?", "taught", "Two curves", "It is 42.", "Second exercise."]:
        assert kept in deck.body.get_text()
    for dropped in ["seed", "plot", "say", "slider", "secret"]:
        assert dropped not in deck.body.get_text()


def test_student_copy_has_a_blank_for_each_solution(site):
    text = (site / "students" / "07_why.ipynb").read_text()
    student = nbformat.reads(text, as_version=4)
    nbformat.validate(student)
    assert "secret" not in text
    kept = [cell.source for cell in lecture().cells[:8]]
    blanks = ["# Your answer", "Second exercise.", "# Your answer"]
    assert [cell.source for cell in student.cells] == kept + blanks
    with zipfile.ZipFile(site / "students.zip") as archive:
        assert archive.read("students/07_why.ipynb").decode() == text


@pytest.mark.parametrize("link", ["docs/gone.md", "docs/guide.md#gone", "../outside"])
def test_a_broken_link_is_named_and_the_old_site_stays(root, site, link):
    before = (site / "README.html").read_text()
    (root / "README.md").write_text(f"# alnb\n\n[Broken]({link})")
    with pytest.raises(ValueError, match=f"README.md links to {link}, "):
        build(root, site)
    assert (site / "README.html").read_text() == before


def test_replaces_an_old_site_but_no_other_folder(root, site):
    (site / "stale.html").touch()
    build(root, site)
    assert not (site / "stale.html").exists()
    with pytest.raises(ValueError, match="something other than a site"):
        build(root, root / "docs")
    assert (root / "docs" / "guide.md").exists()
