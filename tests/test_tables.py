"""A table reads the same however it was saved, or is refused with the cause."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from alnb.tables import options, read_table
from alnb.tables.columns import numeral

RNG = np.random.default_rng(0)
N = 30
CLEAN = pd.DataFrame(
    {
        "size": RNG.uniform(-3, 9, N).round(2),
        "count": RNG.integers(0, 25_000, N),
        "price": np.where(np.arange(N) % 9 == 4, np.nan, RNG.uniform(5, 4000, N).round(2)),
        "city": RNG.choice(["Zürich", "Köln", "New York"], N),
        "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(0, 360, N), "D"),
        "outcome": RNG.choice(["healthy", "sick"], N),
    }
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, *LINES = CSV.splitlines()
BODY = "\n".join(LINES) + "\n"


def reader(folder):
    def read(content, label="outcome", name="table.csv", **given):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(folder / name, label, **given)

    return read


@pytest.fixture
def read(tmp_path):
    return reader(tmp_path)


def written(separator=",", **formats):
    """CLEAN as text, with some columns passed through a function."""
    changed = {name: CLEAN[name].map(form, na_action="ignore") for name, form in formats.items()}
    return CLEAN.assign(**changed).to_csv(index=False, sep=separator)


def with_cell(row, column, text):
    frame = CLEAN.astype(object)
    frame.loc[row, column] = text
    return frame.to_csv(index=False)


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


ROWS = [list(CLEAN), *CLEAN.astype(object).where(CLEAN.notna(), None).to_numpy().tolist()]


def assert_clean(table):
    assert table.y.tolist() == CLEAN["outcome"].tolist()
    pd.testing.assert_frame_equal(
        table.X.astype({"joined": "datetime64[s]"}),
        CLEAN.drop(columns="outcome").astype(
            {"count": float, "city": object, "joined": "datetime64[s]"}
        ),
        check_exact=True,
    )


SAME = {
    "plain": CSV,
    "tabs": written("\t"),
    "bars": written("|"),
    "decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "thousands points": written(";", size=german, count=german, price=german),
    "thousands commas": written(count="{:,}".format, price="{:,}".format),
    "thousands spaces": written(count=lambda x: f"{x:,}".replace(",", "\u202f")),
    "accountants": written(size=lambda x: f"({-x})" if x < 0 else x, price="${}".format),
    "units": written(price="{} kg".format, size=lambda x: str(x).replace("-", "\u2212")),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "utf-16": written("\t").encode("utf-16"),
    "utf-16 unmarked": CSV.encode("utf-16-be"),
    "windows": CSV.replace("\n", "\r\n").encode("cp1252"),
    "old mac lines": CSV.replace("\n", "\r"),
    "title": "Survey, spring 2024\n\n" + CSV,
    "title naming the label": "Label:,outcome,,,,\n,,,,,\n" + CSV,
    "sep line": "sep=;\n" + written(";"),
    "units row": f"{HEADER}\ncm,-,$,,,\n{BODY}",
    "blank rows": CSV.replace("\n", "\n  \n,,,,,\n"),
    "totals and a remark": CSV + "Total,1,2,,,30\nSource: a survey\n",
    "header again": "\n".join([HEADER, *LINES[:9], HEADER, *LINES[9:]]),
    "stray spaces": CSV.replace(",", " , ").replace("New York", "New\u00a0 York"),
    "trailing separator": CSV.replace("\n", ",\n"),
    "saved index": CLEAN.to_csv(),
    "mixed case": CSV.replace("sick", "SICK", 2).replace("healthy", "Healthy.", 1),
    "decomposed accents": CSV.replace("ü", "u\u0308", 1),
    "missing markers": CLEAN.to_csv(index=False, na_rep="#N/A"),
    "dash for missing": CLEAN.to_csv(index=False, na_rep="-"),
    **{
        f"dates {form}": CLEAN.to_csv(index=False, date_format=form)
        for form in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d %H:%M")
    },
    "workbook": workbook(notes=[["outcome", "the diagnosis"]], data=[["Survey"], [], *ROWS]),
    "parquet": CLEAN.astype({"city": "category"}).set_axis([7] * N).to_parquet(),
}


@pytest.mark.parametrize("form", SAME)
def test_gives_the_clean_table(read, form):
    assert_clean(read(SAME[form]))


@pytest.mark.parametrize(
    ("encoding", "city"),
    [("cp1251", "Нижний Новгород"), ("gbk", "北京市海淀区"), ("cp1252", "Besançon")],
)
def test_other_windows_encodings(read, encoding, city):
    text = written(city=lambda name: city if name == "Köln" else "Paris")
    assert set(read(text.encode(encoding)).X["city"]) == {city, "Paris"}
    assert read(text.replace("outcome", city).encode(encoding), city).y.name == city


def test_a_named_encoding_is_used(read):
    text = written(city=lambda _: "東京都のみなと").encode("cp932")
    assert set(read(text, encoding="cp932", keep="city").X["city"]) == {"東京都のみなと"}


EARLY = {"joined": lambda day: f"{day.day % 12 + 1}/{day.month}/2024"}
REFUSED = {
    "is empty": "",
    "no cell with a value": ",,,\n,,,\n",
    "header but no rows": HEADER,
    "Did you mean 'outcomes'?": CSV.replace("outcome", "outcomes"),
    "Did you mean 'outcom'?": "0,1,2,outcom\n1,2,3,a\n",
    "--no-header": BODY,
    "More than one column is named": CSV.replace("city", "outcome"),
    "has no labels": written(outcome=lambda _: ""),
    "no feature column": CLEAN[["outcome"]].to_csv(),
    "'about 3' in line 7": with_cell(5, "size", "about 3"),
    "'3k' in line 7": with_cell(5, "count", "3k"),
    "line 7, which is infinite": with_cell(5, "size", "inf"),
    "'1,5' in line 7, but the decimal mark is '.'": with_cell(5, "size", "1,5"),
    "'2024-02-30' in line 7, which is not in the calendar": with_cell(5, "joined", "2024-02-30"),
    "units differ": written(count=lambda x: f"{x} {'kg' if x % 2 else 'g'}"),
    "--dates day-first": written(**EARLY),
    "--decimal": CLEAN[["outcome"]].assign(n=CLEAN["count"].map(german)).to_csv(sep=";"),
    "Line 3 has 7 fields": CSV.replace(LINES[1], LINES[1].replace(".", ",", 1)),
    "Line 3 has 2 fields": "outcome,a,b\nx,1,2\ny,3\nx,5,6\n",
    "Line 3 cannot be split": written(count="{:,}".format).replace("\n" + LINES[1][:3], '\n"1'),
    "not a table": bytes(range(256)) * 9,
    "cannot be read as a workbook": SAME["workbook"][:900],
    "cannot be read as Parquet": SAME["parquet"][:900],
    "--sheet": workbook(spring=ROWS, autumn=ROWS),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(read, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        read(REFUSED[cause])


def test_the_suggested_options_settle_each_doubt(read):
    assert_clean(read(REFUSED["--sheet"], sheet="Autumn"))
    assert read(REFUSED["--decimal"], decimal=",").X["n"].tolist() == CLEAN["count"].tolist()
    months = read(written(**EARLY), dates="day-first").X["joined"].dt.month
    assert months.tolist() == CLEAN["joined"].dt.month.tolist()
    days = read(written(**EARLY), dates="month-first").X["joined"].dt.day
    assert days.tolist() == months.tolist()
    for text in ("about 3", "-999"):
        sizes = read(with_cell(5, "size", text), missing=text).X["size"]
        assert np.flatnonzero(sizes.isna()).tolist() == [5]
    assert read(BODY, "6", header=False).y.tolist() == CLEAN["outcome"].tolist()
    assert read(CSV, "OUTCOME ", drop="price", categorical=["count"]).types == {
        "size": "number",
        "count": "category",
        "city": "category",
        "joined": "date",
    }


@pytest.mark.parametrize(
    ("labels", "given", "expected"),
    [
        (["1", "+1", "1.0", "-1", "", "-"], {}, [1, 1, 1, -1]),
        (["None", "mild", "-", "+", "NA"], {}, ["None", "mild", "-", "+"]),
        (["NA", "EU"], {"not_missing": "NA"}, ["NA", "EU"]),
        (["a", "A", "a"], {}, ["a", "a", "a"]),
        (["a", "A", "a"], {"keep_case": True}, ["a", "A", "a"]),
        (["1", "2", "1", "total", "total"], {}, ["1", "2", "1", "total", "total"]),
    ],
)
def test_labels(read, labels, given, expected):
    table = read("x,outcome\n" + "".join(f"{i}.5,{y}\n" for i, y in enumerate(labels)), **given)
    assert table.y.tolist() == expected
    assert table.n_unlabelled == len(labels) - len(expected)


def test_account_of_what_was_read(read):
    frame = CLEAN.assign(
        patient_id=RNG.permutation(9000)[:N],
        name=[f"P-{i}" for i in range(N)],
        position=np.arange(N),
        blank=np.nan,
        children=RNG.choice(["0", "1", "2", "3+"], N),
    )
    frame.loc[:1, "outcome"] = None
    table = read(frame.to_csv(index=False))
    counts = CLEAN["outcome"][2:].value_counts()
    assert table.describe() == [
        "Read table.csv (utf-8 text, separated by commas): 28 labelled rows, 6 feature columns.",
        f"Classes in 'outcome': healthy ({counts['healthy']}), sick ({counts['sick']}).",
        "Numeric columns (3): 'size', 'count', 'price'.",
        "Categorical columns (2): 'city', 'children'.",
        "Date columns (1): 'joined'.",
        "Missing cells: 3, in 'price'.",
        "Set aside: 2 unlabelled rows.",
        "Left out (identifier-like): 'patient_id', 'position'.",
        "Left out (identifier-like or free text): 'name'.",
        "Left out (empty): 'blank'.",
    ]
    assert "position" in read(frame.to_csv(index=False), keep="position").X


def test_a_workbooks_own_numbers_are_never_taken_for_thousands(read):
    rows = [["a", "b", "outcome"], [1.234, "2,5", "x"], [7, "3,25", "y"]]
    assert read(workbook(data=rows)).X.to_numpy().tolist() == [[1.234, 2.5], [7, 3.25]]


def test_any_number_survives_any_convention():
    values = (RNG.normal(size=300) * 10.0 ** RNG.integers(-2, 9, 300)).round(3)
    for value in values.tolist():
        assert numeral(f"{value:,}").values["."] == value
        assert numeral(german(value)).values[","] == value
        assert numeral(f"{value:,} €".replace(",", "'")).values["."] == value
    assert not any(map(numeral, ["1,23,4", "1.2.3", "A11", "3-door", "10-20", "<5", "(3", "."]))


def test_libsvm(read):
    text = "+1 1:0.5 3:2\r\n\r\n-1 2:-1 # remark\r\n".encode("utf-8-sig")
    table = read(text, None, "table.LIBSVM")
    assert table.X.to_numpy().tolist() == [[0.5, 0, 2], [0, -1, 0]]
    assert table.y.tolist() == [1, -1]
    wide = read("1 1:1 50000:2\n2 7:1\n", None, "wide")
    assert sparse.issparse(wide.X) and wide.X[0, 49_999] == 2
    assert "50,000 feature columns" in repr(wide)
    with pytest.raises(ValueError, match="read as LIBSVM .* See line 2"):
        read("1 1:1\n2 1:1,5\n", None, "bad.libsvm")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS"])
@pytest.mark.parametrize("form", ["plain", "workbook", "parquet"])
def test_size_limits(read, monkeypatch, limit, form):
    monkeypatch.setattr(options, limit, N - 1)
    with pytest.raises(ValueError, match=f"past the limit of {N - 1} {limit[4:].lower()}"):
        read(SAME[form])


def test_a_file_read_in_many_blocks(read, monkeypatch):
    monkeypatch.setattr("alnb.tables.layout._CELLS_AT_ONCE", 2)
    assert_clean(read(SAME["title"]))
