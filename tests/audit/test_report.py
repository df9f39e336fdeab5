import json

import pyarrow as pa
import pytest
from typer.testing import CliRunner

import versestore
from versestore import VersestoreError, audit_agreement, audit_errors, audit_report
from versestore.cli import app
from versestore.store.results import read_run
from versestore.store.runs import write_layer


def test_blank_rows_are_unreviewed_and_corrections_do_not_raise_the_score(store, draw, report):
    sheet = draw().fill(wrong=2)
    for row in sheet.rows[10:]:
        row["verdict"] = ""
    sheet.submit()
    row = report()["stress"]
    assert (row["accuracy"], row["reviewed"], row["unreviewed"], row["passes"]) == (0.8, 10, 10, False)
    assert row["low"] < 0.8 < row["high"]
    assert [row["value"] for row in draw().rows] == [row["value"] for row in sheet.rows]
    assert report(run="current")["stress"]["accuracy"] == 0.8
    syllables = sum(len(row["value"]) - 1 for row in sheet.rows[:10])
    assert report()["stress_by_syllable"]["accuracy"] == pytest.approx(1 - 2 / syllables)


def test_wrong_with_no_correction_counts_and_corrects_nothing(draw, report):
    sheet = draw().fill()
    sheet.rows[0]["verdict"] = "wrong"
    assert sheet.submit()["new_corrections"] == 0
    assert {layer: row["accuracy"] for layer, row in report().items()} == {"stress": 0.95}


def test_morphology_is_also_scored_at_line_ends(store, draw, report):
    sheet = draw("pos", where="source_id = 'orchard'").fill()
    for line_no, word in ((1, "grass"), (2, "wall"), (2, "Wasps")):
        sheet.row("orchard", line_no, word).update(verdict="wrong", correction="X")
    sheet.submit()
    assert report()["pos"]["accuracy"] == pytest.approx(18 / 21)
    assert (report()["pos_line_end"]["accuracy"], report()["pos_line_end"]["reviewed"]) == (0.5, 4)
    (error,) = audit_errors(store, top=1).to_pylist()
    assert (error["error"], error["count"] >= 2) == ("NOUN for X", True)


def test_rhyme_has_precision_and_recall(store, draw, report, column):
    groups = pa.array([1, None, 1, None, 2, 2] + [None] * 6, pa.int32())
    rows = pa.table({"poem_id": [store.poem_id("ferry")] * 12, "line_no": list(range(1, 13)), "rhyme_group": groups})
    write_layer(store, "rhyme", 0, rows)
    sheet = draw("rhyme", where="source_id = 'ferry'").fill()
    for line_no, partners in {2: "4", 4: "2", 5: "7", 7: "5", 6: "none"}.items():
        sheet.row("ferry", line_no).update(verdict="wrong", correction=partners)
    sheet.submit()
    assert report()["rhyme_precision"]["accuracy"] == pytest.approx(1 / 2)
    assert report()["rhyme_recall"]["accuracy"] == pytest.approx(1 / 3)
    shown = column("rhyme_group")
    assert (shown[1], shown[2], shown[5], shown[6]) == (shown[3], shown[4], shown[7], None)
    assert len({shown[1], shown[2], shown[5], None}) == 4


def test_two_reviewers_give_a_kappa_and_a_tie_corrects_nothing(store, draw, report):
    sheet = draw()
    sheet.fill(wrong=4).submit(reviewer="Reader A")
    sheet.fill(wrong=2).submit(reviewer="Reader B")
    (row,) = audit_agreement(store).to_pylist()
    assert (row["items"], row["agreement"], row["kappa"]) == pytest.approx((20, 0.9, (0.9 - 0.74) / 0.26))
    assert (report()["stress"]["accuracy"], report()["stress"]["kappa"]) == pytest.approx((0.85, row["kappa"]))
    assert audit_agreement(store, items=True)["item"].to_pylist() == [3, 3, 4, 4]
    assert len(versestore.list_corrections(store, status="active")) == 2
    sheet.fill(wrong=4).submit(reviewer="Reader C")
    assert len(versestore.list_corrections(store, status="active")) == 4


def test_samples_of_one_frame_are_pooled_and_can_be_broken_down(store, draw, report):
    seen = set()
    for seed in (1, 2):
        sheet = draw(size=12, seed=seed).fill()
        for row in sheet.rows:
            row["verdict"] = "wrong" if row["source_id"] == "orchard" else "ok"
            seen.add((row["source_id"], row["line_no"]))
        sheet.submit()
    assert (report()["stress"]["reviewed"], report()["stress"]["audits"]) == (len(seen), [1, 2])
    assert report(audits=[1])["stress"]["reviewed"] == 12
    by_author = {row["author"]: row["accuracy"] for row in audit_report(store, by="author").to_pylist()}
    assert by_author == {"Poet A": 1, "Poet B": 0, None: 1}


def test_old_labels_score_a_new_run(store, draw, report):
    sheet = draw(where="source_id = 'orchard'").fill()
    for line_no, correction in ((1, "1111111"), (2, "1111111"), (3, "")):
        sheet.row("orchard", line_no).update(verdict="wrong", correction=correction)
    sheet.submit()
    rows = read_run(store, [store.poem_id("orchard")], "stress")
    stress = ["1111111", "0000001", "0000001", rows["stress"][3].as_py()]
    write_layer(store, "stress", 0, rows.set_column(2, "stress", pa.array(stress)))
    assert (report()["stress"]["accuracy"], report()["stress"]["current"]) == (0.25, False)
    for run in ("current", "corpus", 0):
        row = report(run=run)["stress"]
        assert (row["accuracy"], row["unreviewed"], row["taggers"]) == (pytest.approx(2 / 3), 1, "corpus (run 0)")
    assert report(run="accentual")["stress"]["accuracy"] == 0.25
    with pytest.raises(VersestoreError, match="accentual"):
        report(run="another")


def test_the_commands_from_sample_to_exit_status(store, tmp_path):
    def run(command, *words, status=0):
        done = CliRunner().invoke(app, [*command.split(), *map(str, (store.path, *words)), "--format", "json"])
        assert done.exit_code == status, done.exception
        return json.loads(done.stdout)

    store.close()
    sheet = tmp_path / "sheet.csv"
    run("audit sample", "--layer", "stress", "--size", 10, "--seed", 1, "--out", sheet)
    assert run("audit report", "--check", status=3) == []
    text = sheet.read_text(encoding="utf-8-sig").replace(",,,,,audit", ",wrong,11111111,,,audit", 2)
    sheet.write_text(text.replace(",,,,,audit", ",ok,,,,audit"), "utf-8")
    run("audit import", sheet)
    row = run("audit report")[0]
    assert row["layer"] == "stress"
    assert row["low"] < row["accuracy"] == 0.8 < row["high"]
    run("audit report", "--check", status=3)
    run("audit report", "--threshold", 0.1)
    assert run("audit list")[0]["reviewed"] == 10
    assert sum(row["count"] for row in run("audit errors")) == 2
    assert run("audit agreement") == run("audit agreement", "--items") == []
    assert run("audit compare", "--against", "linear", "--run", "current", "--layer", "lemma")[0]["accuracy"] == 1
    assert run("correct", "ferry", 1, "lemma", "leaf", "--token", 3)[0]["word"] == "leaves"
    run("corrections undo", 1, 3)
    assert [row["correction_id"] for row in run("corrections list", "--status", "active")] == [2]


def test_an_audit_outlasts_the_removal_of_one_of_its_poems(store, draw, report):
    sheet = draw().fill()
    sheet.submit()
    versestore.remove_poems(store, where="source_id = 'orchard'", force=True)
    assert (report()["stress"]["reviewed"], report()["stress"]["accuracy"]) == (16, 1)
    with pytest.raises(VersestoreError, match="removed"):
        sheet.submit()
