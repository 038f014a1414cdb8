"""`alnb fetch`, against a server and a wheel that the tests make, and the list of real sets."""

import gzip
import hashlib
import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from runpy import run_path

import pandas as pd
import pytest
import yaml

from alnb.cli import fetch, main
from alnb.resources import data_folder

REAL = yaml.safe_load((data_folder() / "public_sets.yaml").read_bytes())
CONVERT = run_path(str(data_folder() / "public_texts.py"))
ROWS = {name: f"1 1:{i}\r\n-1 1:0.5\n".encode() for i, name in enumerate("abcde")}
QUESTIONS = b"0 Why ?\n", b"1 Who , then ?\n"
AS_TABLE = b'text,label\nWhy ?,0\n"Who , then ?",1\n'


def sha(content):
    return hashlib.sha256(content).hexdigest()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(name, member):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        info = tarfile.TarInfo(name)
        info.size = len(member)
        archive.addfile(info, io.BytesIO(member))
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(name := self.path[1:])
        if name not in self.server.files:
            return self.send_error(404)
        if (content := self.server.files[name]) is None:
            return None  # it hangs up
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: -3 if name in self.server.cut_short else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.cut_short = [], set()
        server.files = {
            "raw/a.txt": ROWS["a"],
            "raw/b.txt": ROWS["b"],
            "raw/train": QUESTIONS[0],
            "raw/test": QUESTIONS[1],
            "cd.zip": zipped({"in/c.txt": ROWS["c"], "in/d.txt": ROWS["d"], "other": b""}),
            "e.tar.gz": tarred("in/e.txt", ROWS["e"]),
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def entry(name, group, source, path, archive=None):
    files = {f"{name}.libsvm": {"from": {path: sha(ROWS[name])}}}
    about = {"group": group, "source": source, "credit": f"Maker of {name}", "terms": "CC0"}
    return about | {"files": files} | ({"sha256": sha(archive)} if archive else {})


@pytest.fixture
def sets(server):
    at, files = f"http://127.0.0.1:{server.server_port}/", server.files
    parts = dict(zip(["train", "test"], map(sha, QUESTIONS), strict=True))
    texts = {"q.csv.gz": {"from": parts, "convert": "questions", "unzipped": sha(AS_TABLE)}}
    return {
        "a": entry("a", "plain", at + "raw/", "a.txt"),
        "b": entry("b", "plain", at + "raw/", "b.txt"),
        "c": entry("c", "packed", at + "cd.zip", "in/c.txt", files["cd.zip"]),
        "d": entry("d", "packed", at + "cd.zip", "in/d.txt", files["cd.zip"]),
        "e": entry("e", "packed", at + "e.tar.gz", "in/e.txt", files["e.tar.gz"]),
        "q": entry("a", None, at + "raw/", "") | {"files": texts},
    }


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ALNB_PUBLIC_TABLES", str(tmp_path / "my tables"))
    return tmp_path / "my tables"


@pytest.fixture
def run(sets, folder, tmp_path, monkeypatch, capsys):
    """Runs the command on `sets` as they then stand, and gives its status and what it printed."""
    shutil.copy(data_folder() / "public_texts.py", tmp_path)
    monkeypatch.setattr(fetch, "data_folder", lambda: tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def run(*arguments):
        (tmp_path / "public_sets.yaml").write_text(yaml.safe_dump(sets, sort_keys=False))
        return main(["fetch", *map(str, arguments)]), *capsys.readouterr()

    return run


@pytest.fixture
def wheel(sets, tmp_path, monkeypatch):
    """Makes a and b come from a wheel, in the only place where pip may look."""
    about = {
        "METADATA": "Metadata-Version: 2.1\nName: rows\nVersion: 1.0\nRequires-Dist: absent\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    members = {f"rows-1.0.dist-info/{name}": text for name, text in about.items()}
    content = zipped(members | {f"rows/{name}.txt": ROWS[name] for name in "ab"})
    (path := tmp_path / "wheels" / "rows-1.0-py3-none-any.whl").parent.mkdir()
    path.write_bytes(content)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", path.parent.as_uri())
    sets |= {name: entry(name, "plain", "rows==1.0", f"rows/{name}.txt", content) for name in "ab"}
    return path


def held(folder):
    return "".join(sorted(path.name[0] for path in folder.glob("*")))


def test_files_come_whole_from_folders_archives_and_conversions(run, folder, server):
    status, out, err = run()
    assert (status, err) == (0, "") and f"Verified 6 of 6 data sets in {folder}" in out
    assert held(folder) == "abcdeq"
    assert {name: (folder / f"{name}.libsvm").read_bytes() for name in ROWS} == ROWS
    assert gzip.decompress((folder / "q.csv.gz").read_bytes()) == AS_TABLE
    assert sorted(server.asked) == sorted(server.files)  # the shared archive, too, came once


def test_names_and_groups_choose(run, folder):
    assert run("e", "plain", "a")[0] == 0
    assert held(folder) == "abe"


def test_a_rerun_fetches_only_what_is_lacking(run, folder, server):
    run()
    (folder / "b.libsvm").unlink()
    (folder / "q.csv.gz").write_bytes(gzip.compress(AS_TABLE, 1, mtime=5))  # another machine's gzip
    server.asked.clear()
    assert run()[0] == 0
    assert server.asked == ["raw/b.txt"] and held(folder) == "abcdeq"


def test_another_folder_comes_with_the_way_to_use_it(run, folder, tmp_path):
    assert "ALNB_PUBLIC_TABLES" not in run("a", "--to", folder)[1]
    assert f"set ALNB_PUBLIC_TABLES to {tmp_path / 'x'}" in run("b", "--to", tmp_path / "x")[1]
    assert (held(folder), held(tmp_path / "x")) == ("a", "b")


def test_the_list_gives_credit_and_terms_and_fetches_nothing(run, folder, server):
    status, out, _ = run("--list", "packed")
    assert status == 0 and re.findall(r"credit: Maker of (.)\n  terms: CC0", out) == [*"cde"]
    assert not server.asked and not folder.exists()


def test_an_unknown_name_is_refused_before_anything_is_fetched(run, server):
    status, _, err = run("a", "paked")
    assert status == 1 and "Did you mean 'packed'?" in err and not server.asked


@pytest.mark.parametrize(
    ("file", "fault", "message", "saved"),
    [
        ("raw/a.txt", "changed", "a: .*raw/a.txt came with the wrong checksum", "bcdeq"),
        ("raw/test", "changed", "q: .*raw/test came with the wrong checksum", "abcde"),
        ("cd.zip", "changed", "c, d: .*cd.zip came with the wrong checksum", "abeq"),
        ("raw/a.txt", "missing", r"a: .*raw/a.txt did not come \(404", "bcdeq"),
        ("e.tar.gz", "cut short", "e: .*e.tar.gz (did not come|came with the wrong)", "abcdq"),
    ],
)
def test_a_bad_download_is_not_saved_and_stops_no_other(
    run, folder, server, file, fault, message, saved
):
    good = server.files.pop(file)
    if fault != "missing":
        server.files[file] = b"<html>Sign in</html>" if fault == "changed" else good
    server.cut_short = {file} if fault == "cut short" else set()
    status, out, err = run()
    assert status == 1 and re.fullmatch(f"alnb fetch: {message}.*\n", err)
    assert held(folder) == saved and f"Verified {len(saved)} of 6" in out
    server.files[file], server.cut_short = good, set()
    assert run()[0] == 0 and held(folder) == "abcdeq"


def test_with_no_network_what_is_there_is_still_verified(run, sets, folder):
    run("b")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for one in sets.values():
            one["source"] = re.sub(r":\d+", f":{deaf.getsockname()[1]}", one["source"])
        status, out, err = run()
    assert re.fullmatch("alnb fetch: a, c, d, e, q: Cannot reach 127.0.0.1.*network.*\n", err)
    assert status == 1 and "Verified 1 of 6" in out and held(folder) == "b"


def test_a_dead_source_is_tried_once(run, folder, server):
    server.files["raw/a.txt"] = None
    assert "a, b, q: Cannot reach" in run()[2]
    assert server.asked == ["raw/a.txt", "cd.zip", "e.tar.gz"] and held(folder) == "cde"


@pytest.mark.parametrize(
    ("name", "mine"),
    [
        ("a.libsvm", b"my own rows"),
        ("q.csv.gz", b"not gzip"),
        ("q.csv.gz", gzip.compress(AS_TABLE + b"How ?,0\n")),
        ("q.csv.gz", gzip.compress(AS_TABLE)[:-9]),
        ("q.csv.gz", gzip.compress(AS_TABLE)[:10] + b"\xff" * 30),
    ],
    ids=["rows", "not gzip", "edited", "cut short", "garbled"],
)
def test_a_users_file_is_left_as_it_is(run, folder, name, mine):
    folder.mkdir()
    (folder / name).write_bytes(mine)
    status, out, err = run()
    assert status == 1 and f"{name} is there already, with other contents" in err
    assert (folder / name).read_bytes() == mine and "Verified 5 of 6" in out


def test_a_folder_that_cannot_be_written_is_refused_before_any_download(run, folder, server):
    folder.write_text("a file")
    status, _, err = run()
    assert status == 1 and err.count("\n") == 1 and "Choose another" in err
    assert not server.asked and folder.read_text() == "a file"


def test_a_conversion_that_gives_other_rows_is_not_saved(run, sets, folder):
    sets["q"]["files"]["q.csv.gz"]["unzipped"] = sha(b"other rows")
    assert "is not what public_sets.yaml lists" in run("q")[2] and not folder.exists()


def test_pip_brings_a_wheel_without_what_it_depends_on(run, folder, wheel):
    assert run("plain")[0] == 0
    assert [(folder / f"{name}.libsvm").read_bytes() for name in "ab"] == [ROWS["a"], ROWS["b"]]


def test_pip_builds_nothing_where_there_is_no_wheel(run, folder, wheel, tmp_path):
    wheel.unlink()
    setup = f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    wheel.with_name("rows-1.0.tar.gz").write_bytes(tarred("rows-1.0/setup.py", setup))
    err = run()[2]
    assert re.search("a, b: pip could not download rows==1.0.*No matching distribution", err)
    assert held(folder) == "cdeq" and not (tmp_path / "ran").exists()


def test_without_pip_the_rest_still_comes(run, folder, wheel, monkeypatch):
    monkeypatch.setitem(sys.modules, "pip", None)
    assert re.search("a, b: This needs pip.*-m ensurepip", run()[2]) and held(folder) == "cdeq"


@pytest.mark.parametrize(("given", "name"), [(None, "alnb_data"), ("", "alnb_data"), ("~/x", "x")])
def test_the_folder_is_in_the_home_unless_another_is_set(given, name, tmp_path):
    env = os.environ | {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    del env["ALNB_PUBLIC_TABLES"]
    env |= {} if given is None else {"ALNB_PUBLIC_TABLES": given}
    code = "import os, alnb; print(os.path.expandvars('$ALNB_PUBLIC_TABLES'), end='')"
    found = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert Path(found) == tmp_path / name


def test_a_study_names_the_command_and_then_finds_the_table(run, folder, tmp_path, capsys):
    study = tmp_path / "study.yaml"
    study.write_text("task: [{table: $ALNB_PUBLIC_TABLES/a.libsvm, sha256: '00'}]")
    sweep = ["sweep", str(study), "--out", str(tmp_path / "out")]
    assert main(sweep) == 1
    assert f"There is no table {folder / 'a.libsvm'}. Run `alnb fetch`" in capsys.readouterr().err
    run("a")
    assert main(sweep) == 1
    assert f"its sha256 is {sha(ROWS['a'])}, not 00. Move it away" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("convert", "parts", "rows"),
    [
        (
            "intents",
            [b'text,category\r\n"Two\nlines",a\r\n', "text,category\r\n£5?,b\r\n".encode()],
            [["Two\nlines", "a"], ["£5?", "b"]],
        ),
        ("questions", [b"3 A caf\xe9 ?\n", b"0 Why ?"], [["A café ?", 3], ["Why ?", 0]]),
        (
            "abstracts",
            [b"title,abstract,label_included,label_abstract_screening\nA,On b.,0,1\nC,,1,1\n"],
            [["A On b.", 0], ["C ", 1]],
        ),
    ],
)
def test_texts_become_two_columns(convert, parts, rows):
    table = pd.read_csv(io.BytesIO(CONVERT[convert](*parts)), compression="gzip")
    assert list(table) == ["text", "label"] and table.to_numpy().tolist() == rows


def test_every_real_source_is_pinned_and_every_file_has_one_set():
    for name, one in REAL.items():
        assert one["credit"] and one["terms"] and name not in {x["group"] for x in REAL.values()}
        pinned = (
            r"[\w-]+==[\d.]+|https://.*[^/]" if "sha256" in one else "https://.*/[0-9a-f]{40}/.*"
        )
        assert re.fullmatch(pinned, one["source"]), name
        for file in one["files"].values():
            assert all(re.fullmatch("[0-9a-f]{64}", x) for x in file["from"].values()), name
            assert file["convert"] in CONVERT if "convert" in file else len(file["from"]) == 1
    files = [file for one in REAL.values() for file in one["files"]]
    assert len(files) == len(set(files))


def test_the_study_files_ask_for_the_tables_that_are_fetched():
    studies = "".join(path.read_text("utf-8") for path in data_folder().glob("*/**/*.yaml"))
    asked = set(re.findall(r'ALNB_PUBLIC_TABLES/(\S+libsvm), sha256: "(\w+)"', studies))
    files = (one["files"].items() for one in REAL.values() if one["group"] == "benchmark")
    assert asked == {(name, *file["from"].values()) for ((name, file),) in files}


def test_the_manual_gives_every_sets_group_credit_and_terms():
    page = (Path(__file__).parents[1] / "docs" / "data-sets.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| .*", page.partition("## The sets")[2].partition("\n## ")[0], re.M)[1:]
    listed, above = {}, [""] * 7
    for row in rows:
        cells = [cell.strip(" `") for cell in row.split("|")[1:-1]]
        above = [old if new == "As above" else new for old, new in zip(above, cells, strict=True)]
        listed[above[0]] = [above[1] or None, *above[-2:]]
    assert listed == {name: [x["group"], x["credit"], x["terms"]] for name, x in REAL.items()}
