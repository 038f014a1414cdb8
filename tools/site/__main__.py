"""Usage: python -m tools.site [--out FOLDER]"""

import sys
from argparse import ArgumentParser
from pathlib import Path

from tools.site.build import build

ROOT = Path(__file__).resolve().parents[2]

if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m tools.site", description="Build the static site.")
    parser.add_argument("--out", type=Path, default=Path("site"), help="default: site")
    out = parser.parse_args().out
    try:
        build(ROOT, out)
    except (ValueError, OSError) as error:
        sys.exit(f"The site was not built. {error}")
    print(f"Open {out / 'index.html'} in a browser. It needs no server and no network.")
