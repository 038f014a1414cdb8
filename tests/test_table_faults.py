"""Files that invite a wrong guess give the right values, a note, or a refusal with its mend.

Those in tests/tables hold invented values.
"""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io.arff import loadarff
from test_tables import CLEAN, CSV, HEADER, LINES, assert_clean, reader, workbook

from alnb.tables import options, read_cells, read_table
from alnb.tables.columns import THIS_YEAR, is_prose

FOLDER = Path(__file__).parent / "tables"


@pytest.fixture
def read(tmp_path):
    return reader(tmp_path)


def said(table, text):
    return any(text in note for note in table.notes)


def one_column(values, label="y"):
    return "v;y\n" + "".join(f"{v};{'ab'[i % 2]}\n" for i, v in enumerate(values)), label


@pytest.mark.parametrize(
    ("name", "label", "shape", "note"),
    [
        ("quote_merges_rows.tsv", "kind", (40, 2), "From line 12 on, quotes were read as text"),
        ("quote_refused.tsv", "kind", (40, 2), "From line 12 on, quotes were read as text"),
        ("stray_quotes.csv", "y", (60, 2), "From line 12 on, quotes were read as text"),
        ("multiline.csv", "y", (60, 1), "over a line break at line '2'"),
        ("birth_dates.csv", "y", (60, 3), "years were read as 1940 to 2039"),
        ("first_row_missing.csv", "y", (60, 2), None),
        ("stats_below.csv", "y", (60, 3), "below the table, 'Average'"),
        ("hidden_sheet.xlsx", "y", (60, 2), "other sheets, 'old'"),
        ("r_write_table.txt", "kind", (40, 2), "rows open with their names"),
        ("mixed_whitespace.data", "kind", (40, 3), None),
    ],
)
def test_every_row_is_read_and_every_guess_reported(name, label, shape, note):
    table = read_table(FOLDER / name, label)
    assert table.X.shape == shape
    assert said(table, note) if note else not table.notes


@pytest.mark.parametrize(
    "name",
    ["table.csv.gz", "table.csv.zip", "records.json", "records.jsonl", "weka.arff"],
)
def test_formats_agree_with_pandas(name):
    expected, table = pd.read_csv(FOLDER / "table.csv.gz"), read_table(FOLDER / name, "kind")
    pd.testing.assert_frame_equal(table.X, expected[["width", "height"]], check_exact=True)
    assert table.y.tolist() == expected["kind"].tolist()


def zipped(**members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


RECORDS = CLEAN.assign(joined=CLEAN["joined"].astype(str))
OTHER_FORMS = {
    "t.csv.bz2": bz2.compress(CSV.encode("utf-16")),
    "t.csv.xz": lzma.compress(CSV.encode()),
    "t.zip": zipped(t=CSV),
    "t.jsonl.gz": gzip.compress(RECORDS.to_json(orient="records", lines=True).encode()),
    "lines.json": RECORDS.to_json(orient="records", lines=True).replace("\n", "\r"),
    "list.jsonl": RECORDS.to_json(orient="records"),
    "columns.JSON": RECORDS.to_json(force_ascii=False).encode("utf-8-sig"),
    "r.csv": "\n".join([HEADER, *(f"car {i},{line}" for i, line in enumerate(LINES))]),
    "statistics.csv": CSV + "Max,9,9,,,\nStd. dev.,1,2,,,\n25%,1,2,,,\nMean (all),1,2,,,0.5\n",
}


@pytest.mark.parametrize("name", OTHER_FORMS)
def test_other_forms_give_the_clean_table(read, name):
    assert_clean(read(OTHER_FORMS[name], name=name))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.zip", zipped(a=CSV, b=CSV), "'a', 'b'.*Unpack the table"),
        ("t.zip", zipped(a=CSV)[:99], "not a zip file"),
        ("t.gz", gzip.compress(CSV.encode())[:99], "file ended before"),
        ("t.json", '[{"outcome": 1}, {', "cannot be read as JSON"),
        ("t.jsonl", '{"a": 1}\n{"a": 2}\n{"a": 3,,}', "as JSON .*line 3"),
        ("t.json", "[]", "no rows of data"),
        ("t.json", '{"data": [{"outcome": 1}]}', "records in 'data'"),
        ("t.arff", "@attribute outcome {a,b}\n@data\nx\n", "'x' is not among the values"),
        ("t.arff", "@attribute outcome real\n@data\n1\n{0 1}\n", "row 2 is sparse"),
        ("t.json", '[{"a": 1, "outcome": ["x", "y"]}]', "row 1 is 'x', 'y', not one class"),
        ("t.json", '[{"a": 1, "outcome": {"x": 1}}]', "row 1 is .*, not one class"),
        ("t.csv", "a,outcome\n1,[]\n2,\"['x', 'y']\"", "line 3 is 'x', 'y', not one class"),
        ("t.arff", "@relation r\n", "cannot be read as ARFF"),
        ("t.csv", 'a,outcome\n"1,5",x\n"2,y\n"3,5",x\n4,y\n', "Line 3 cannot be split"),
    ],
    ids=range(14),
)
def test_a_damaged_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, name=name)


def test_the_size_limit_holds_once_unpacked(read, monkeypatch):
    monkeypatch.setattr(options, "MAX_BYTES", 2000)
    with pytest.raises(ValueError, match="limit of 2,000 bytes"):
        read(gzip.compress(CSV.encode() * 2), name="t.csv.gz")


def test_a_parquet_file_past_the_limit_is_not_called_damaged(read, monkeypatch):
    monkeypatch.setattr(options, "MAX_CELLS", 100)
    with pytest.raises(ValueError, match="^The table is past the limit of 100 cells"):
        read(CLEAN.to_parquet())


def test_typed_formats_keep_their_types(read):
    arff = "@relation r\n@attribute c {1,2}\n@attribute x real\n@attribute y {0,1}\n@data\n"
    table = read(arff + "1,?,0\n?,2,1\n2,3,?\n2,4,1\n", "y", "t.arff")
    assert table.types == {"c": "category", "x": "number"} and table.y.tolist() == [0, 1, 1]
    assert table.X.isna().sum().tolist() == [1, 1]
    rows = [{"a": 1.234, "b": "2,5", "tags": ["x"], "y": True}, {"a": "7", "y": False}]
    table = read(json.dumps(rows), "y", "t.json")
    assert table.X["a"].tolist() == [1.234, 7] and table.left_out == {"tags": "not single values"}
    with pytest.raises(ValueError, match="'size' has 'inf' in row 1, which is infinite"):
        read(CLEAN.assign(size=[np.inf, *CLEAN["size"][1:]]).to_parquet())


@pytest.mark.parametrize(
    ("content", "label"),
    [
        ((FOLDER / "headerless.data").read_text(), "4"),
        ((FOLDER / "headerless_words.csv").read_text(), "4"),
        ((FOLDER / "headerless_words.csv").read_text(), "low"),
        ("|a remark\n" + "25, Private, 3\n38, Local, 7\n?, Private, 9\n" * 3, "3"),
        ("a,b\nc,d\ne,f\n", "2"),
        ("text,kind\nhello,ham\nwin,spam\nprize,spam\n", "spam"),
    ],
    ids=range(6),
)
def test_a_row_of_data_is_never_the_header(read, content, label):
    with pytest.raises(ValueError, match="--no-header"):
        read(content, label)


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("0,1,2", "2"),
        ("1,2,3", "3"),
        ("2019,2020,2021", "2021"),
        (",a,spam", "spam"),
        ("a,b,3", "3"),
    ],
)
def test_headers_that_look_like_values_are_headers(read, header, label):
    table = read(header + "\n" + "7,0.5,spam\n8,1.5,ham\n" * 3, label)
    assert table.y.tolist() == ["spam", "ham"] * 3


def test_options_settle_what_the_notes_and_refusals_name():
    table = read_table(FOLDER / "headerless.data", "4", header=False)
    assert table.X.shape == (60, 3) and set(table.y) == {"low", "high"}
    with pytest.raises(ValueError, match="'1.1', '1.10' are equal as numbers.*--categorical 'y'"):
        read_table(FOLDER / "versions.csv", "y")
    assert set(read_table(FOLDER / "versions.csv", "y", categorical="y").y) == {
        "1.1",
        "1.10",
        "1.2",
    }
    assert read_table(FOLDER / "hidden_sheet.xlsx", "y", sheet="old").source.endswith("'old'")
    table = read_table(FOLDER / "rare_class.csv", "kind", unlabelled="odd")
    assert (set(table.y), table.n_unlabelled) == ({"low", "high"}, 2)


def test_unlabelled_touches_only_the_label(read):
    table = read("x,y\n-1,0\n-1,1\n2,-1\n3,-1.0\n", "y", unlabelled=-1)
    assert (table.X["x"].tolist(), table.y.tolist(), table.notes) == ([-1, -1], [0, 1], ())
    assert read("0 1:1\n-1 1:2\n1 1:3\n", None, "t.svm", unlabelled=-1).X["1"].tolist() == [1, 3]


@pytest.mark.parametrize(
    ("values", "expected", "note"),
    [
        (["1", "1-", "2-"], ["1", "1-", "2-"], None),
        (["10²", "10³", "1½"], ["10²", "10³", "1½"], None),
        (["5 m²", "７ m²"], [5, 7], "unit, 'm²'"),
        (["120.5-", "3.25"], [-120.5, 3.25], "read as negative"),
        (["3.1", "3.10", "3.2"], [3.1, 3.1, 3.2], "'3.1 = 3.10'"),
        (["007", "7"], [7, 7], "'007 = 7'"),
        (["-0.0", "0.0", "0.0"], [0, 0, 0], None),
        (["5:30", "1 days 06:00:00", "2 days, 2:00:00", "1000:00"], [5.5, 30, 50, 1000], "hours"),
    ],
)
def test_a_value_is_unchanged_or_the_change_is_noted(read, values, expected, note):
    table = read(*one_column(values))
    assert table.X["v"].tolist() == expected
    assert said(table, note) if note else not table.notes


@pytest.mark.parametrize("form", ["%d/%m/%y", "%d.%m.%y %H:%M", "%d-%b-%y", "%a, %d %B %y"])
def test_two_digit_years(read, form):
    days = pd.to_datetime(["1955-03-25", "1968-07-14", "1969-01-30", "2024-11-22"])
    table = read(*one_column(days.strftime(form)))
    assert table.X["v"].tolist() == days.tolist() and said(table, "1940 to 2039")
    assert not read(*one_column(days.strftime(form.replace("y", "Y")))).notes


def test_a_two_digit_year_that_may_be_past_or_future_is_refused(read):
    soon = THIS_YEAR + 1
    content = one_column(["25/03/55", f"14/07/{soon % 100}"])
    with pytest.raises(ValueError, match=f"line 3.* 14/07/{soon - 100} or 14/07/{soon}.*--last-y"):
        read(*content)
    assert read(*content, last_year=2000).X["v"].dt.year.tolist() == [1955, soon - 100]
    assert read(*content, last_year=2099).X["v"].dt.year.tolist() == [2055, soon]


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
@pytest.mark.parametrize("as_serial", [False, True])
def test_dates_that_a_spreadsheet_half_converted_are_refused(read, form, as_serial):
    def converted(day):
        swapped = datetime(day.year, day.day, day.month)
        return (swapped - datetime(1899, 12, 30)).days if as_serial else swapped

    days = CLEAN["joined"].tolist()
    cells = [converted(day) if day.day <= 12 else day.strftime(form) for day in days]
    with pytest.raises(ValueError, match="swapped its day and month"):
        read(workbook(data=[["v", "y"], *([cell, "a"] for cell in cells)]), "y")
    mixed = [day if i % 2 else day.strftime(form) for i, day in enumerate(days)]
    table = read(workbook(data=[["v", "y"], *([cell, "a"] for cell in mixed)]), "y")
    assert table.X["v"].tolist() == days


def test_serials_are_dates_under_the_name_of_a_date(read):
    table = read("start date,updates,DOB,y\n45292,45292,25569.5,a\n45351,45351,,b\n", "y")
    assert table.X["start date"].astype(str).tolist() == ["2024-01-01", "2024-02-29"]
    assert table.X["DOB"][0] == pd.Timestamp("1970-01-01 12:00")
    assert table.types["updates"] == "number"


@pytest.mark.parametrize("labels", [["EU", "AS", "NA"], ["good", "", "bad", "N/A"]])
def test_a_label_na_that_may_be_a_class_is_refused(read, labels):
    content = "x,y\n" + "".join(f"{i / 2},{label}\n" for i, label in enumerate(labels))
    with pytest.raises(ValueError, match=f"--not-missing {labels[-1]} .*--unlabelled {labels[-1]}"):
        read(content, "y")
    assert read(content, "y", not_missing=labels[-1]).y.nunique() == 3
    assert read(content, "y", unlabelled=labels[-1]).y.nunique() == 2


@pytest.mark.parametrize("classes", [("TRUE", "FALSE"), ("low", "high"), (0, 1)])
def test_a_label_na_as_r_writes_it_is_none(read, classes):
    assert read("x,y\n1.5,{}\n2,NA\n3,{}\n".format(*classes), "y").n_unlabelled == 1


def test_a_name_garbled_by_a_guessed_encoding_points_to_the_option(read, monkeypatch):
    content = "x,Año\n1.5,a\n2.5,b\n".encode("cp1252")
    monkeypatch.setattr("chardet.detect", lambda *_, **__: {"encoding": "cp1250"})
    with pytest.raises(ValueError, match="read as cp1250, which is a guess.*--encoding"):
        read(content, "Año")
    assert read(content, "Año", encoding="cp1252").y.tolist() == ["a", "b"]


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
def test_a_list_of_one_label_is_that_label(read, form):
    rows = pd.read_json(FOLDER / "list_labels.jsonl", lines=True)
    saved = {"csv": rows.to_csv(index=False), "parquet": rows.to_parquet()}
    table = read(saved.get(form, (FOLDER / "list_labels.jsonl").read_bytes()), "label", f"t.{form}")
    assert table.y.tolist() == rows["label"].sum() and (len(table.y), table.n_unlabelled) == (
        24,
        36,
    )


def test_json_numbers_stay_numbers_whatever_their_name(read):
    rows = [{"lead_time": 1.7e9 + i, "date": 4e7 + i / 2, "y": "a"} for i in range(2)]
    assert read(json.dumps(rows), "y", "t.json").types == {"lead_time": "number", "date": "number"}
    assert len(read(json.dumps(rows[0]), "y", "t.jsonl").y) == 1


def test_arff_is_read_however_its_rows_are_spaced_and_quoted(read):
    text = (FOLDER / "spaces.arff").read_text()
    expected = pd.DataFrame(loadarff(io.StringIO(text.replace(", ", ",")))[0])
    for saved in (text, text.replace("7.0,on", "7.0,'on'"), text.replace("\n", "\r\n")):
        table = read(saved, "y", "t.arff")
        assert table.X["size"].tolist() == expected["size"].tolist() and len(table.y) == 30
        assert table.X["lid"].tolist() == expected["lid"].str.decode("ascii").tolist()
    head = (
        "@attribute 'a b' string\n@attribute d date 'dd/MM/yyyy'\n@attribute y {é,'b, c'}\n@data\n"
    )
    table = read(head + "x,01/02/2024,é\n'it\\'s', ? ,\"b, c\"\n", "y", "t.arff")
    assert table.X["a b"].tolist() == ["x", "it's"] and table.y.tolist() == ["é", "b, c"]
    assert table.X["d"][0] == pd.Timestamp("2024-02-01")


def test_a_label_column_is_added_only_on_request_and_not_for_a_slip(tmp_path):
    (path := tmp_path / "t.csv").write_text('text\n"Good, and cheap"\nBad\nNot so bad\n')
    cells = read_cells(path, "label", may_lack_label=True)
    assert cells.frame.to_dict("list")["label"] == [""] * 3
    assert cells.frame["text"].tolist() == ["Good, and cheap", "Bad", "Not so bad"]
    with pytest.raises(ValueError, match="Did you mean 'text'"):
        read_cells(path, "texts", may_lack_label=True)


def test_text_without_spaces_is_free_text():
    rng = np.random.default_rng(0)
    assert is_prose(
        pd.Series(["".join(rng.choice([*"天气很好今日不错汤冷"], 9)) for _ in range(40)])
    )


def test_durations_in_a_workbook_are_hours(read):
    assert read_table(FOLDER / "durations.xlsx", "y").X.iloc[1:4, 1].tolist() == [5, 30, 50]
    rows = [["v", "y"], [timedelta(minutes=90), "a"], [timedelta(days=50), "b"]]
    assert read(workbook(data=rows), "y").X["v"].tolist() == [1.5, 1200]


@pytest.mark.parametrize("gap", ["null", "None", "-", "#DIV/0!", "unknown"])
@pytest.mark.parametrize("label", ["a", "rare"])
def test_a_first_row_of_gaps_is_data(read, gap, label):
    table = read(f"u,v,y\n{gap},{gap},{label}\n" + "1,2,a\n3,4,b\n" * 3, "y", missing="unknown")
    assert len(table.y) == 7 and table.X.iloc[0].isna().all()


def test_a_doubtful_last_row_is_kept(read):
    people = "name,x,y\nAda,1,a\nBo,2,b\nCy,3,a\nDi,4,b\n"
    assert len(read(people + "Max,5,a\n", "y").y) == 5
    table = read(people + "Average,2.5,a\nKurtosis,1,b\n", "y")
    assert len(table.y) == 6 and said(table, "Kept line 6, 'Average'")


@pytest.mark.parametrize("separator", ",;\t")
def test_any_cell_that_pandas_writes_comes_back(tmp_path, separator):
    rng = np.random.default_rng(ord(separator))
    texts = ["x" + "".join(rng.choice([*'ab ,;\t\n"'], 8)) + "x" for _ in range(60)]
    frame = pd.DataFrame({"text": [*texts, "long " * 40_000 + "x"], "y": "a"})
    frame.to_csv(tmp_path / "t.csv", index=False, sep=separator)
    assert read_cells(tmp_path / "t.csv", "y").frame["text"].tolist() == frame["text"].tolist()


def test_a_tab_file_whose_quotes_pair_up_by_chance(read):
    table = read('"y"\t"v"\na\t"one\nb\ttwo"\na\t"three"\n', "y")
    assert table.X["v"].tolist() == ['"one', 'two"', "three"]


def test_free_text_is_kept_as_written(read):
    table, expected = read_table(FOLDER / "text.csv", "kind"), pd.read_csv(FOLDER / "text.csv")
    assert table.types == {"message": "text"} and "Text columns (1): 'message'." in repr(table)
    assert table.X["message"].tolist() == expected["message"].tolist()
    assert (
        read_table(FOLDER / "text.csv", "kind", categorical="message").types["message"]
        == "category"
    )
    assert is_prose(expected["message"])
    assert not is_prose(expected["kind"]) and not is_prose(pd.Series([*"abcdefghijklmnop"]))


def test_a_partly_labelled_file_keeps_each_row_with_its_line(tmp_path):
    (tmp_path / "t.csv").write_text("Survey\n\ncode,x,y\n007,1.50,1\n008,2.5,\n\n009,3.5,0\n")
    cells = read_cells(tmp_path / "t.csv", "Y")
    assert (cells.label, cells.frame.index.tolist()) == ("y", [4, 5, 7])
    assert cells.frame.loc[4].tolist() == ["007", "1.50", "1"]
    table = cells.table(all_rows=True)
    assert table.X["x"].tolist() == [1.5, 2.5, 3.5] and table.y.dropna().to_dict() == {0: 1, 2: 0}
    cells.frame.loc[5, "y"] = "0"
    assert cells.table().y.tolist() == [1, 0, 0]
    cells.frame["y"] = ""
    assert cells.table(all_rows=True).y.isna().all()


def test_the_encoding_is_judged_on_the_whole_file(read):
    late = "v,y\n" + "Paris,a\n" * 40_000 + "Zürich,b\n"
    assert read(late.encode(), "y").X["v"].iloc[-1] == "Zürich"
    with pytest.raises(ValueError, match=re.escape("name its encoding with --encoding")):
        read(CSV.encode("cp1252"), encoding="utf-8")
