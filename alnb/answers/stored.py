"""A campaign on disk: the table, its record and the batch files, taken up where they were left."""

import os
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alnb.answers import defaults
from alnb.answers.campaign import Campaign, check_labels, without_skips
from alnb.answers.record import COLUMNS, ROW, SUFFIX, Record, batch_content, read_batch, spreadsheet
from alnb.checks import counted, few
from alnb.files import check_output, fingerprint, is_ours, write_output
from alnb.tables import read_cells, read_labels
from alnb.tables.layout import TEXT
from alnb.tables.options import ReadOptions, key
from alnb.tables.screening import placeholders, without

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


class StoredCampaign:
    """Read the record at `path`, the table and the batches into a `campaign`; write nothing yet.

    `given` holds the command's options by name. The caller holds the record's lock throughout.
    """

    def __init__(self, path: Path, given: dict[str, Any]) -> None:
        self.path, self.record = path, Record.load(path)
        self.given = given = self.record.remember(given)
        reading = {field.name: given[field.name] for field in fields(ReadOptions)}
        self.cells = cells = read_cells(given["table"], given["label"], True, **reading)
        self.notes = self.record.verify(cells, path)
        rows_of = self._collect([*given["test_rows"], *given["labels"]])
        self.labels, skipped, classes = self._settle()
        table, own = cells.table(all_rows=True), self.labels.query("file == ''")["label"]
        self.campaign = campaign = Campaign(
            replace(table, y=own.reindex(table.y.index)),
            classifier=given["classifier"] or defaults.CLASSIFIER,
            strategy=given["strategy"],
            seed=given["seed"] or 0,
            classes=classes,
            keep=[*map(cells.column, cells.options.keep), *self.labels["label"].unique()],
        )
        answers = self.labels["label"].drop(own.index)
        campaign.tell([*answers.index, *skipped], [*answers, *[None] * len(skipped)])
        X, y = without(table.X, [*campaign.left_out]), campaign.labels.rename(cells.label)
        self.table = replace(table, X=X, y=y, left_out=table.left_out | campaign.left_out)

        answered = [row for row, _, _ in self.record.answers]
        out = pd.DataFrame(self.record.rows, columns=COLUMNS).set_index("position")
        if unknown := {*given["take_back"]} - {*out["round"]}:
            raise ValueError(f"There is no round {min(unknown)} to take back. See `alnb status`.")
        out = out[out.index.isin([*own.index, *answered]) | ~out["round"].isin(given["take_back"])]
        campaign.history.update(out.astype({"chance": float}))
        for file in given["test_rows"]:
            campaign.adopt(rows_of[file], is_random=True)
            campaign.history.loc[rows_of[file], "is_test"] = True
        campaign.adopt(own.index if given["random_labels"] else [], is_random=True)
        campaign.adopt([*answered, *(row for file in given["labels"] for row in rows_of[file])])

    def _name(self, file: Path) -> str:
        """What the record calls a file, so that their folder can be moved."""
        folder, file = self.path.parent.resolve(), file.resolve()
        name = os.path.relpath(file, folder) if file.anchor == folder.anchor else file
        return Path(name).as_posix()

    def _collect(self, given: list[Path]) -> dict[Path, list[int]]:
        """Read the `given` batches and those on record, copy their answers, and return their rows.

        The copy of an answer counts until its cell is emptied or the row is answered anew.
        """
        record, folder, table = self.record, self.path.parent, self.given["table"]
        known = [folder / name for name in record.batches]
        known += [file.with_suffix(suffix) for file in known for suffix in WORKBOOKS]
        known = [file for file in known if file.exists() and not file.samefile(table)]
        edited = [file for file in known if not is_ours(file, record.written)]
        checks = record.column("check")
        read = {file: read_batch(file, self.cells, checks) for file in (*edited, *given)}
        found = [(row, text, self._name(file)) for file in read for row, text in read[file]]
        answers = dict.fromkeys(each for each in found if each[1])
        answered, seen = {row for row, _, _ in answers}, {(row, name) for row, _, name in found}
        kept = [x for x in record.answers if x[0] not in answered and (x[0], x[2]) not in seen]
        record.answers = [*kept, *map(list, answers)]
        record.batches = dict.fromkeys(map(self._name, given), 0) | record.batches
        self.notes += [
            f"{file.name} was edited, and has nothing in its column {self.cells.label!r}."
            for file in edited
            if not any(text for _, text in read[file])
        ]
        return {file: [row for row, _ in read[file]] for file in given}

    def _settle(self) -> tuple[pd.DataFrame, list[int], list[Any]]:
        """Each row's `label`, its `text` and its `file`; the skipped rows; the declared classes.

        The table's own label comes first, with the file "". Batches that disagree give none.
        """
        cells, classes = self.cells, self.given["classes"]
        named = [*classes, *self.given["allow"], *cells.options.not_missing]
        own = cells.frame[cells.label].fillna("").reset_index(drop=True)
        sure = [*((-1, text, "") for text in named), *((*x, "") for x in own[own != ""].items())]
        said = pd.DataFrame([*sure, *self.record.answers], columns=["row", "text", "file"])
        texts = without_skips(said["text"].astype(TEXT), {text for _, text, _ in sure})
        options = replace(cells.options, not_missing=named)
        as_text = key(cells.label) in map(key, options.categorical)
        labels = read_labels(texts.rename(cells.label), "answer", options, as_text, [])
        said["label"] = labels[~placeholders(labels, named)].astype(object)
        keep, classes = (said["label"][:n].tolist() for n in (len(named), len(classes)))
        if options.keep_case:
            keep += [x for x in labels.unique() if str(x) != str(x).lower()]

        votes = said[len(named) :].dropna()
        theirs = votes["row"].map(votes.query("file == ''").set_index("row")["label"])
        self._note("The table's own label wins", votes[theirs.notna() & (theirs != votes["label"])])
        votes = votes[theirs.isna() | (votes["file"] == "")].astype({"row": int})
        lines = cells.frame.index[votes["row"]].astype(str)
        places = votes["file"].replace("", cells.name).astype(str) + f" at {ROW} " + lines
        check_labels(votes["label"].infer_objects().set_axis(places), classes, keep)
        is_torn = votes.groupby("row")["label"].transform("nunique") > 1
        self._note(
            "Answers disagree, and are not learnt from until they are mended", votes[is_torn]
        )
        skipped = sorted({row for row, _, _ in self.record.answers} - {*votes["row"]})
        return votes[~is_torn].drop_duplicates("row").set_index("row"), skipped, classes

    def _note(self, what: str, votes: pd.DataFrame) -> None:
        rows = [
            f"{ROW} {self.cells.frame.index[row]} "
            f"({', '.join(f'{x.text!r} in {x.file}' for x in each.itertuples())})"
            for row, each in votes.groupby("row")
        ]
        if rows:
            self.notes.append(f"{what}, in {counted(len(rows), 'row')}: {few(rows, 10, '; ')}.")

    def describe(self) -> list[str]:
        """What was read from the table, the record and the batches, a line for each matter."""
        history, record = self.campaign.history, self.record
        lines = [line for line in self.table.describe() if not line.endswith(": .")]
        if record.answers:
            labels, files = self.labels["file"].ne("").sum(), {x[2] for x in record.answers}
            lines.append(
                f"From {counted(len(files), 'batch file')}: {counted(labels, 'label')}, and "
                f"{counted(history['is_skipped'].sum(), 'row')} skipped."
            )
        if n := history["is_test"].sum():
            lines.append(f"Kept apart for testing: {counted(n, 'row')}.")
        if flags := [f"--{name.replace('_', '-')}" for name in record.settings]:
            lines.append(f"Remembered in {self.path.name}: {', '.join(flags)}.")
        out = history.query("how != '' and not is_skipped").drop(self.labels.index, errors="ignore")
        names = {number: f" ({name})" for name, number in record.batches.items() if number}
        sizes = out.groupby("round").size().items()
        if waiting := [f"{n:,} of round {number}{names.get(number, '')}" for number, n in sizes]:
            lines.append(
                f"Still out: {', '.join(waiting)}. If a batch came back under another name, give "
                "it with --labels; if it never will, see --take-back."
            )
        return lines

    def save(self) -> None:
        """Bring the record up to date, unless there is nothing to remember."""
        unsteady = [*self.campaign.left_out, *map(self.cells.column, self.given["drop"])]
        self.record.update(self.cells, self.campaign.history, unsteady)
        self.record.save(self.path)

    def _write(self, out: Path, content: bytes, number: int = 0) -> None:
        """Put a file on record before it is written, so that no row can be out and not known.

        If the command stops in between, `Record.load` undoes the round with this `number`.
        """
        record = self.record
        record.written = [*dict.fromkeys([*record.written, fingerprint(content)])]
        check_output(out, record.written)
        if number:
            record.batches[self._name(out)] = number
            record.unfinished = [number, self._name(out), fingerprint(content)]
        self.save()
        write_output(out, content, record.written)
        record.unfinished = None
        self.save()

    def write_batch(self, out: Path | None, size: int) -> str:
        """Choose the next batch, write it and the record, and say what was done."""
        campaign = self.campaign
        if not len(rows := campaign.next(size)):
            raise ValueError(
                "No row is left: each has a label, has gone out, or is a copy of such a row. "
                "--take-back frees the rows of a batch that will not return."
            )
        number = int(campaign.history["round"].max())
        stem = self.path.name.removesuffix(SUFFIX).removesuffix(".json")
        out = out or self.path.with_name(f"{stem}.round-{number}.csv")
        self._write(out, batch_content(self.cells, rows), number)
        how = "all drawn at random"
        if chosen := (campaign.history["how"][rows] != "drawn").sum():
            how = f"{chosen:,} chosen by {campaign.strategy}, and the rest drawn to know the score"
        elif campaign.lack and campaign.strategy != "random":
            how += f", as the strategy cannot choose yet ({campaign.lack})"
        return f"Round {number}: wrote {counted(len(rows), 'row')} to {out}: {how}."

    def write_predictions(self, out: Path) -> str:
        """Write the table with a label in every row, where it came from, and how sure it is."""
        campaign, known, label = self.campaign, self.labels, self.cells.label
        spelling = known.groupby("label", sort=False)["text"].agg(lambda texts: texts.mode()[0])
        texts = pd.Series(campaign.predict()).map(spelling).to_numpy(object, copy=True)
        sources, is_own = np.full(len(texts), "predicted", object), known["file"] == ""
        sources[known.index] = np.where(is_own, "table", "batch")
        texts[known.index[is_own]] = known["text"][is_own]
        added = {f"{label}_source": sources, f"{label}_confidence": campaign.confidence().round(3)}
        frame = self.cells.frame.assign(**{label: texts}).reset_index(drop=True)
        self._write(out, spreadsheet(pd.concat([frame, pd.DataFrame(added)], axis=1)))
        return (
            f"Wrote {counted(len(texts), 'row')} to {out}: {len(known):,} labelled and "
            f"{len(texts) - len(known):,} predicted. '{label}_source' says which, and "
            f"'{label}_confidence' is the estimated chance that a prediction is right."
        )
