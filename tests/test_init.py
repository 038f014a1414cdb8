from alnb.cli import main
from alnb.resources import notebook_folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def test_copies_every_notebook_and_nothing_else(tmp_path, capsys):
    folder = tmp_path / "new" / "my work"
    assert main(["init", str(folder)]) == 0
    assert contents(folder) == contents(notebook_folder()) != {}
    assert {path.suffix for path in folder.iterdir()} == {".ipynb"}
    assert f"jupyter lab '{folder}'" in capsys.readouterr().out


def test_second_run_keeps_edits_and_restores_what_is_missing(tmp_path, capsys):
    main(["init", str(tmp_path)])
    edited, removed, *_ = sorted(tmp_path.iterdir())
    edited.write_text("my work")
    removed.unlink()
    capsys.readouterr()

    assert main(["init", str(tmp_path)]) == 0
    assert contents(tmp_path) == contents(notebook_folder()) | {edited.name: b"my work"}
    printed = capsys.readouterr().out
    assert f"Kept your own {edited.name}" in printed
    assert "Copied 1 notebook " in printed


def test_refuses_a_file(tmp_path, capsys):
    file = tmp_path / "notes.txt"
    file.write_text("mine")
    assert main(["init", str(file)]) == 1
    assert "is a file. Name a folder" in capsys.readouterr().err
    assert file.read_text() == "mine"
