"""`alnb rank`: which method is best over these tables?"""

import argparse
from pathlib import Path

from alnb.files import check_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("curves", help="a sweep's folder, or a table of scores by task and method, long or wide")
    add("--baseline", metavar="METHOD", help="to gain over (default: random, or else the last)")
    add("--against", metavar="METHOD", help="test only this one against each of the others")
    add("--better", choices=["higher", "lower"], help="which scores are better (default: higher)")
    add("--classifier", metavar="NAME", help="rank only this one's curves (default: each apart)")
    add("--task", nargs="+", metavar="NAME", help="rank only on these, or a study file's")
    add("--method", nargs="+", metavar="NAME", help="rank only these methods, and the baseline")
    add("--latex", action="store_true", help="print the table as LaTeX")
    add("--report", type=Path, metavar="FILE.html", help="also write a page with the figures")
    add("--pdf", type=Path, metavar="FILE.pdf", help="also write the figures for a paper")


def run(args: argparse.Namespace) -> int:
    from alnb.answers.rank import rank

    for path in filter(None, (args.report, args.pdf)):
        check_output(path)
    if args.task and args.task[0].endswith((".yaml", ".yml")):
        from alnb.sweep.study_file import read_study

        files = (read_study(name) for name in args.task)
        args.task = list({cell.task: None for study in files for cell in study.cells})
    chosen = args.baseline, args.classifier, args.task, args.method
    found = rank(args.curves, *chosen, better=args.better, against=args.against)
    print(found.to_latex() if args.latex else found)
    if args.report:
        found.write_report(args.report)
    if args.pdf:
        found.write_pdf(args.pdf)
    return 0
