"""Read a user's table as it was saved, and say what was read.

A file becomes a grid of cells (`files`, `delimited`), the grid a header and rows (`layout`), and
each column numbers, dates or categories (`columns`, `numerals`, `dates`). Nothing here depends on
a split, and nothing is learnt from the values: imputing and scaling belong to the comparison.
"""

from alnb.tables.options import ReadOptions
from alnb.tables.table import Table, read_table

__all__ = ["ReadOptions", "Table", "read_table"]
