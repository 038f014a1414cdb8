"""Make a page's links, written for the repository, work in the site."""

import posixpath
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tools.site.pages import Page, slug


def relink(page: Page, pages: list[Page], root: Path) -> set[Path]:
    """Point links at pages where the target has one; return the other files that are linked."""
    by_source = {other.source: other for other in pages}
    here = page.source.parent.as_posix()
    files = set()
    for element in page.body.select("a[href], img[src]"):
        attribute = "href" if element.name == "a" else "src"
        written = str(element[attribute])
        link = urlsplit(written)
        if link.scheme or link.netloc or written in page.images:
            continue
        path = posixpath.normpath(posixpath.join(here, unquote(link.path)))
        target = Path(path) if link.path else page.source
        if target in by_source:
            anchor = slug(unquote(link.fragment))
            if anchor and not by_source[target].body.find(id=anchor):
                raise ValueError(f"{page.source} links to {written}, but no heading matches.")
            # Every page but the README is one folder deep, as the slides are: one link serves both.
            up = "../" * (len(page.source.parts) - 1)
            element[attribute] = up + by_source[target].address + (anchor and f"#{anchor}")
        elif path.startswith("..") or not (root / target).exists():
            raise ValueError(f"{page.source} links to {written}, which is not in the repository.")
        elif (root / target).is_dir():
            element.unwrap()  # a static site cannot list a folder
        else:
            files.add(target)
    return files
