"""Choose what of a lecture goes on its slides. static/slides.js then cuts that to the screen."""

import re
from copy import copy
from dataclasses import dataclass, field

from bs4 import Tag

from tools.site.pages import Page

# Code that sets up, or draws, tabulates or words a result. Only its output goes on the slides.
PLUMBING = re.compile(r"\b(use_style|check_parameters|show|say|pd\.\w+)\(")


@dataclass
class Topic:
    """What lies under one heading. Each passage stays on one slide if it can."""

    heading: str
    passages: list[str] = field(default_factory=list)


def topics(page: Page) -> list[Topic]:
    """Split a notebook's page at its headings, leaving out solutions, widgets and plumbing."""
    found = [Topic("The question")]
    for cell in copy(page.body).select(".cell:not(.solution, .widget, .parameters, .no-slide)"):
        if "markdown" in cell["class"]:
            _add_prose(cell, found)
            continue
        for part in cell.find_all(recursive=False):
            if "prose" in part.get_attribute_list("class"):
                _add_prose(part, found)
            elif not _is_plumbing(part):
                found[-1].passages.append(str(part))
    return [topic for topic in found if topic.passages]


def _is_plumbing(part: Tag) -> bool:
    if "input" not in part.get_attribute_list("class"):
        return False
    code = part.select_one("pre").get_text()
    return bool(PLUMBING.search(code) or part.find_next_sibling(class_="result"))


def _add_prose(prose: Tag, found: list[Topic]) -> None:
    started = False
    for block in prose.find_all(recursive=False):
        if block.name in ("h2", "h3"):
            found.append(Topic(block.decode_contents()))
            started = False
        elif block.name != "h1" and not block.get_text().startswith("Running time"):
            if not started:
                found[-1].passages.append("")
                started = True
            found[-1].passages[-1] += str(block)
