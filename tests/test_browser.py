"""The real site and a live JupyterLab, in headless Chromium with no network.

Set CHROMIUM to the browser's path if it is not on PATH, and ALNB_SCREENSHOTS to a folder to keep a
picture of every page and slide.
"""

import io
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
import unicodedata
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from tools.site.build import build

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]  # one worker builds it

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))
LECTURES = [name for name in NOTEBOOKS if name[:2] in ("07", "08", "09")]
PAGES = [
    "index",
    "README",
    *(f"notebooks/{name}" for name in NOTEBOOKS),
    *sorted(f"docs/{path.stem}" for path in ROOT.glob("docs/*.md")),
]
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 300_000  # milliseconds, for a busy machine

# What a reader would see go wrong: failed maths, raw LaTeX or Markdown, a missing image.
BLEMISHES = r"""() => {
  const text = document.body.cloneNode(true);
  text.querySelectorAll("pre, code, style, mjx-container").forEach((part) => part.remove());
  return [
    ...(text.textContent.match(/.{0,30}(\$|\\[a-z]{2,}|\*\*|\|---).{0,30}/g) ?? []),
    ...[...document.querySelectorAll("[data-mjx-error]")].map((error) => error.dataset.mjxError),
    ...[...document.images].filter((image) => !image.naturalWidth).map((image) => image.src),
  ];
}"""

# Tables and formulas that go on beyond the edge with no sign of it.
CUT_UNSEEN = """() => [...document.querySelectorAll(".table, mjx-container[display]")]
  .filter((part) => part.scrollWidth > part.clientWidth + 2)
  .filter((part) => !getComputedStyle(part, "::before").content.includes("Swipe"))
  .map((part) => part.outerHTML.slice(0, 120))"""

# Whatever on the current slide leaves the screen, or is too small to read from the back row.
MISFITS = """() => {
  const slide = Reveal.getCurrentSlide();
  const frame = slide.getBoundingClientRect();
  const parts = slide.querySelectorAll("h1, h2, p, li, pre span, td, img, mjx-container > svg");
  return [...parts].filter((part) => {
    const box = part.getBoundingClientRect();
    const [width, height] = [part.getAttribute("width"), part.getAttribute("height")];
    const zoom = Math.min(
      part.clientWidth / (width ?? part.naturalWidth),
      part.clientHeight / (height ?? part.naturalHeight));
    const small = part.matches("img") ? zoom < 1.08  // 11 points at 90 dpi are then 15 pixels
      : parseFloat(getComputedStyle(part).fontSize) < 15;
    return small || box.left < 0 || box.top < 0
      || box.right > Math.min(innerWidth, frame.right)
      || box.bottom > Math.min(innerHeight, frame.bottom);
  }).map((part) => part.outerHTML.slice(0, 120));
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # the fast tests run without Playwright

    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.fail("Chromium is not on PATH. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def tab(browser):
    """A tab that can reach only files and this computer. `tab.faults` lists what went wrong."""
    page = browser.new_page(viewport={"width": 1366, "height": 768}, has_touch=True)
    page.set_default_timeout(PATIENCE)
    page.faults = []
    page.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), lambda r: r.abort())
    page.on("requestfailed", lambda request: page.faults.append(request.url))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    yield page
    page.close()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    build(ROOT, out)
    return out


def visit(tab, path):
    tab.goto(path.as_uri())
    tab.evaluate("async () => { await MathJax.startup.promise; }")


def pixels(image):
    image.evaluate("(image) => image.decode()")
    return np.asarray(Image.open(io.BytesIO(image.screenshot(type="jpeg"))).convert("L"), int)


def differ(first, second):
    """More than by resampling, which the browser does not always do alike."""
    return np.sum(np.abs(first - second) > 100) > 50


def keep_picture(tab, name, **options):
    if folder := os.environ.get("ALNB_SCREENSHOTS"):
        tab.screenshot(path=Path(folder) / f"{name.replace('/', '-')}.png", **options)


@pytest.mark.parametrize("name", PAGES)
def test_page_renders_offline_on_a_laptop_and_a_phone(tab, site, name):
    visit(tab, site / f"{name}.html")
    keep_picture(tab, name, full_page=True)
    assert tab.evaluate(BLEMISHES) == []
    assert tab.faults == []
    if name.removeprefix("notebooks/") in LECTURES:
        assert tab.locator("mjx-container > svg").count() > 10
    if name.startswith("notebooks/"):  # its answer is on a laptop's first screen
        answer = tab.locator("article strong", has_text=re.compile("answer", re.IGNORECASE)).first
        assert answer.bounding_box()["y"] < 680
    for width in (1366, 390):
        tab.set_viewport_size({"width": width, "height": 768})
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
    tab.evaluate("() => new Promise(requestAnimationFrame)")
    assert tab.evaluate(CUT_UNSEEN) == []


def test_on_a_phone_a_figure_can_be_enlarged_and_a_swiped_table_keeps_its_names(tab, site):
    tab.set_viewport_size({"width": 390, "height": 768})
    visit(tab, site / "notebooks" / "03_assessment_methodology.html")
    image = tab.locator("article figure img").first
    assert image.bounding_box()["width"] <= 390
    image.tap()
    assert image.bounding_box()["width"] >= image.evaluate("(image) => image.naturalWidth")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390

    table = tab.locator(".table.more").first
    name, value = (table.locator(f"tbody {cell}").first for cell in ("th", "td"))
    before = [cell.bounding_box()["x"] for cell in (name, value)]
    table.evaluate("(table) => { table.scrollLeft = 1000; }")
    assert name.bounding_box()["x"] == pytest.approx(before[0], abs=1)
    assert value.bounding_box()["x"] < before[1] - 20


def test_the_index_names_the_paper_and_leads_to_the_guidance(tab, site):
    visit(tab, site / "index.html")
    assert re.search(r"When does Active Learning Work\?.*2013", tab.locator(".paper").inner_text())
    assert tab.locator(".hero a[href='docs/guidance.html'], .paper a[href^=https]").count() >= 2


def test_a_reader_can_find_their_way(tab, site):
    visit(tab, site / "index.html")
    assert tab.locator(".card").count() == len(NOTEBOOKS)
    tab.get_by_text("Start reading").click()
    tab.locator("[rel=next]").click()
    tab.wait_for_url(f"**/{NOTEBOOKS[1]}.html")

    code, solution = tab.locator(".input").first, tab.locator(".solution").first
    assert (code.is_visible(), solution.is_visible()) == (True, False)
    tab.get_by_role("button", name="Hide code").click()
    tab.locator(".answer > summary").first.click()
    assert (code.is_visible(), solution.is_visible()) == (False, True)
    tab.locator("[rel=next]").click()
    tab.get_by_role("button", name="Show code").wait_for()
    assert not code.is_visible()

    tab.set_viewport_size({"width": 390, "height": 768})
    assert not tab.locator("#contents").is_visible()
    tab.get_by_role("button", name="Contents").click()
    tab.locator(f"#contents a[href$='{LECTURES[0]}.html']").click()
    tab.get_by_role("link", name="Slides", exact=True).click()
    tab.wait_for_selector(".reveal.ready")
    assert tab.url.split("#")[0] == (site / "slides" / f"{LECTURES[0]}.html").as_uri()


@pytest.mark.parametrize("screen", [(1280, 720), (1024, 768)], ids=["wide", "old-projector"])
@pytest.mark.parametrize("name", LECTURES)
def test_every_slide_fits_the_screen_and_nothing_is_lost(tab, site, name, screen):
    deck = site / "slides" / f"{name}.html"
    tab.set_viewport_size({"width": screen[0], "height": screen[1]})
    visit(tab, deck)
    tab.wait_for_selector(".reveal.ready")
    total = tab.evaluate("Reveal.getTotalSlides()")
    assert total > 10
    for position in range(total):
        assert tab.evaluate("Reveal.getIndices().h") == position
        if screen == (1280, 720):
            keep_picture(tab, f"slides/{name}-{position + 1:02}")
        assert tab.evaluate(MISFITS) == [], f"slide {position + 1}"
        tab.keyboard.press("ArrowRight")

    uncut = BeautifulSoup(deck.read_text(encoding="utf-8"), "html.parser")
    shown = iter(re.findall("[a-z]+", tab.locator(".slides").text_content()))
    for block in uncut.select(".passage > :not(.exhibit)"):  # every word, and in order
        words = re.findall(r"(?<= )[a-z]+(?= )", re.sub(r"(\$+)[^$]*\1", "X", block.get_text()))
        assert all(word in shown for word in words), block.get_text()
    for part in ("figcaption", "table"):
        assert tab.locator(f".body {part}").count() >= len(uncut.select(f".body {part}"))
    images = tab.locator(".body img").evaluate_all("(all) => all.map((i) => i.getAttribute('src'))")
    assert set(images) == {image["src"] for image in uncut.select(".body img")}
    assert tab.evaluate(BLEMISHES) == []
    assert tab.faults == []


def test_on_a_phone_a_claim_and_its_verdict_are_seen_together(tab, site):
    tab.set_viewport_size({"width": 390, "height": 768})
    visit(tab, site / "notebooks" / "04_full_study.html")
    rows = tab.locator("table:has(thead :text-matches('^verdict$', 'i')) tbody tr").all()
    assert len(rows) > 5
    for row in rows:
        box = row.bounding_box()
        assert box["x"] + box["width"] <= 390 and box["height"] < 700, row.inner_text()


@pytest.mark.parametrize("name", LECTURES)
def test_every_slider_of_a_page_changes_its_picture(tab, site, name):
    visit(tab, site / "notebooks" / f"{name}.html")
    explorers = tab.locator(".explorer").all()
    source = (ROOT / "notebooks" / f"{name}.py").read_text(encoding="utf-8")
    assert len(explorers) == source.count('tags=["widget"') > 0
    for explorer in explorers:
        for slider in explorer.get_by_role("slider").all():
            pictures = []
            for key in ("Home", "End"):
                slider.press(key)
                pictures.append(pixels(explorer.locator("img")))
            slider.fill(slider.get_attribute("value"))
            assert differ(*pictures), slider.evaluate("(slider) => slider.outerHTML")
    assert tab.faults == []


def test_a_slider_in_a_deck_obeys_mouse_touch_and_keys_and_turns_no_slide(tab, site):
    visit(tab, site / "slides" / f"{LECTURES[1]}.html")
    tab.wait_for_selector(".reveal.ready")
    slide = tab.evaluate("Reveal.getSlides().findIndex((s) => s.querySelector('.explorer'))")
    tab.evaluate("(slide) => Reveal.slide(slide)", slide)
    explorer = tab.locator(".present .explorer")
    slider, picture = explorer.get_by_role("slider"), explorer.locator("img")
    box = slider.bounding_box()
    left, right, y = box["x"] + 4, box["x"] + box["width"] - 4, box["y"] + box["height"] / 2

    def drag():
        tab.mouse.move(left, y)
        tab.mouse.down()
        tab.mouse.move(right, y, steps=4)
        tab.mouse.up()

    def use_keys():
        for key in ("Tab", "ArrowRight", "Escape"):
            tab.keyboard.press(key)
        assert tab.evaluate("document.activeElement === document.body && !Reveal.isOverview()")

    moves = [
        (use_keys, "1"),
        (drag, slider.get_attribute("max")),
        (lambda: tab.touchscreen.tap(left, y), "0"),
        (explorer.get_by_text("Next").tap, "1"),
        (explorer.get_by_text("Back").click, "0"),
    ]
    seen = {"0": pixels(picture)}
    for move, position in moves:
        move()
        assert slider.input_value() == position
        now = pixels(picture)
        seen.setdefault(position, now)
        assert [at for at in seen if not differ(seen[at], now)] == [position]
        assert tab.evaluate("Reveal.getIndices().h") == slide
    tab.keyboard.press("ArrowRight")  # after a click, the arrows are the deck's again
    assert tab.evaluate("Reveal.getIndices().h") == slide + 1
    assert tab.faults == []


def test_tab_reaches_a_slides_first_slider_however_the_lecturer_came_there(tab, site):
    visit(tab, site / "slides" / f"{LECTURES[0]}.html")
    tab.wait_for_selector(".reveal.ready")
    slide = tab.evaluate("Reveal.getSlides().findIndex((s) => s.querySelector('.explorer'))")
    tab.evaluate("(slide) => Reveal.slide(slide)", slide)
    ways = [
        [],
        [],  # a second use
        [lambda: tab.keyboard.press("ArrowRight"), lambda: tab.keyboard.press("ArrowLeft")],
        [tab.locator(".navigate-left").click, tab.locator(".navigate-right").click],
    ]
    for steps in ways:
        for step in steps:
            step()
        tab.keyboard.press("Tab")
        assert tab.evaluate("document.activeElement === document.querySelector('.present input')")
        for key in ("ArrowRight", "Escape"):
            tab.keyboard.press(key)
        assert tab.evaluate("Reveal.getIndices().h") == slide


@pytest.mark.parametrize("ending", ["#/1", "#/1?print-pdf", "?handout"])
def test_a_printed_deck_has_every_slide_whole_on_a_page_of_its_own(tab, site, ending, tmp_path):
    tab.goto((site / "slides" / f"{LECTURES[1]}.html").as_uri() + ending)
    tab.wait_for_selector(".reveal.ready, .handout", state="attached")
    sections = BeautifulSoup(tab.content(), "html.parser").select(".slides > section")
    slides = [section.get_text() for section in sections]
    tab.pdf(path=tmp_path / "deck.pdf", prefer_css_page_size=True)
    text = subprocess.check_output(["pdftotext", tmp_path / "deck.pdf", "-"], encoding="utf-8")
    pages = unicodedata.normalize("NFKC", text).split("\f")[:-1]
    assert len(pages) == len(slides) > 10
    for slide, page in zip(slides[1:], pages[1:], strict=True):
        words = re.findall(r"(?<= )[a-z]{4,}(?= )", slide)
        assert [word for word in words if word not in page] == []


def test_the_checks_notice_an_overfull_slide_and_bad_maths(tab, site):
    visit(tab, site / "slides" / f"{LECTURES[0]}.html")
    tab.wait_for_selector(".reveal.ready")
    tab.keyboard.press("ArrowRight")
    tab.locator(".present .body").evaluate(
        "(body, more) => { body.innerHTML += more; MathJax.typeset([body]); }",
        "<p>More.</p>" * 20 + r"<p>$\nonsense$</p>",
    )
    assert "<p>More.</p>" in tab.evaluate(MISFITS)
    assert set(tab.evaluate(BLEMISHES)) == {r"Undefined control sequence \nonsense"}


@pytest.fixture(params=[LECTURES[0], "01_task_generation"])  # the two kinds of widget
def lab(tmp_path, request):
    """The address of a notebook in JupyterLab, paired as it is in a checkout."""
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "notebooks" / f"{request.param}.ipynb").touch()  # as after `make notebooks`
    token, home = secrets.token_hex(), tmp_path / "home"
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    env = os.environ | dict.fromkeys(places, str(home)) | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "notebooks", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not any(home.glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline, "No JupyterLab."
                time.sleep(0.2)
            url = json.loads((home / f"jpserver-{server.pid}.json").read_text())["url"]
            yield f"{url}lab/tree/{request.param}.ipynb?token={token}"
        finally:
            server.terminate()


def test_a_slider_in_jupyterlab_redraws_its_figure(lab, tab):
    tab.goto(lab)
    tab.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    tab.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells'); }")

    widget = tab.locator(".widget-vbox:has([role=slider])").first
    figure = widget.locator("img")
    figure.wait_for(state="attached")
    tab.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    widget.evaluate("(widget) => widget.scrollIntoView()")
    address, before = figure.get_attribute("src"), pixels(figure)
    keep_picture(tab, "lab-before")

    widget.get_by_role("slider").first.press("ArrowRight")
    widget.locator(f"img:not([src='{address}'])").wait_for()
    after = pixels(figure)
    keep_picture(tab, "lab-after")
    assert differ(after, before)
