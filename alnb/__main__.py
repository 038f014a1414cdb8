"""`python -m alnb`, the same as the `alnb` command."""

from alnb.cli import main

raise SystemExit(main())
