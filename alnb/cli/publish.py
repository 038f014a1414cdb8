"""`alnb publish`: pack a sweep's results into a few small files."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("store", metavar="STORE", help="a sweep's folder, or a packed study")
    parser.add_argument("out", metavar="OUT", help="the folder to write")
    parser.add_argument("--overwrite", action="store_true", help="replace a packed study in OUT")
    parser.add_argument("--no-picks", action="store_true", help="keep curves only, to save room")


def run(args: argparse.Namespace) -> int:
    from alnb.study import load_provenance, publish

    out = publish(args.store, args.out, args.overwrite, picks=not args.no_picks)
    size = sum(path.stat().st_size for path in out.iterdir() if path.is_file())
    count = load_provenance(out)["experiments"]
    print(f"Packed {count:,} experiments into {out} ({size / 1e6:.2f} MB).")
    return 0
