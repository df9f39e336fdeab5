import shutil
import subprocess

import openpyxl
import pytest

import versestore
from versestore import VersestoreError, audit_import
from versestore.audit import importing


def test_an_import_corrects_the_views_and_a_second_changes_nothing(draw, column, contents):
    sheet = draw().fill(wrong=2)
    assert sheet.submit() == {
        "audit": 1,
        "layer": "stress",
        "ok": 18,
        "wrong": 2,
        "unreviewed": 0,
        "new_corrections": 2,
    }
    for row in sheet.rows[:2]:
        assert column("stress", row["source_id"])[int(row["line_no"])] == row["correction"]
    before = contents()
    assert sheet.submit()["new_corrections"] == 0
    assert contents() == before


def test_a_second_import_finishes_a_renewal_that_was_cut_short(store, draw, monkeypatch):
    sheet = draw().fill(wrong=2)
    with monkeypatch.context() as patch:
        patch.setattr(importing, "renew", lambda *_: None)
        sheet.submit()
    assert store.value("SELECT count(*) FROM sources WHERE stale")
    sheet.submit()
    assert not store.value("SELECT count(*) FROM sources WHERE stale")


def test_a_changed_verdict_withdraws_its_correction_and_an_undone_one_stays_undone(store, draw, column):
    raw, sheet = column("stress"), draw(where="source_id = 'ferry'")
    sheet.fill(wrong=2).submit()
    sheet.fill(wrong=1).submit()
    assert versestore.list_corrections(store)["status"].to_pylist() == ["active", "undone"]
    versestore.undo_corrections(store, audit=1)
    sheet.submit()
    assert column("stress") == raw


def test_a_bad_row_changes_nothing_and_is_named(draw, contents):
    before = contents()
    for cells, cause in [
        ({"verdict": "maybe"}, "ok or wrong"),
        ({"verdict": "wrong", "correction": "01x1"}, "1 or 0"),
        ({"verdict": "wrong", "correction": "1.01E+16"}, "rounded"),
        ({"verdict": "wrong", "correction": "#NAME?"}, "replaced"),
        ({"verdict": "ok", "correction": "1111111"}, "differs"),
        ({"verdict": "", "correction": "111"}, "no verdict"),
        ({"line_no": "999"}, "not line"),
        ({"source_id": "elsewhere"}, "elsewhere"),
        ({"item": "0999"}, "no item"),
        ({"audit": "audit1_00000000"}, "another store"),
    ]:
        sheet = draw(where="source_id = 'ferry'").fill(wrong=2)
        sheet.rows[5].update(cells)
        with pytest.raises(VersestoreError, match=rf"sheet.csv.*\n  row 7\b.*{cause}"):
            sheet.submit()
    sheet = draw().fill()
    sheet.rows.append(sheet.rows[0] | {"verdict": "wrong"})
    with pytest.raises(VersestoreError, match=r"row 22.*row 2 judges"):
        sheet.submit()
    assert contents() == before


def test_files_that_are_no_sheets_are_refused(store, tmp_path):
    for content in (b"", b"a,b\n1,2\n", b"PK\x03\x04 not a workbook", bytes(range(256)), b"line_no,verdict\n"):
        (tmp_path / "other.csv").write_bytes(content)
        with pytest.raises(VersestoreError, match=r"other\.csv"):
            audit_import(store, tmp_path / "other.csv")


@pytest.mark.parametrize(
    "form",
    [{"delimiter": ";", "encoding": "cp1252"}, {"delimiter": "\t", "encoding": "utf-16"}, {"encoding": "utf-8-sig"}],
)
def test_a_sheet_reads_the_same_however_it_is_saved_and_sorted(store, draw, form):
    sheet = draw().fill(wrong=3)
    sheet.rows = [
        {f"{name.title()} ": f" {cell.upper()}" if name == "verdict" else cell for name, cell in row.items()}
        for row in sheet.rows[::-1]
    ]
    (counts,) = audit_import(store, sheet.save(**form)).to_pylist()
    assert (counts["ok"], counts["new_corrections"]) == (17, 3)


def test_the_five_public_columns_are_enough(draw):
    draw(size=10, seed=5)
    sheet = draw().fill(wrong=1)
    sheet.rows = [
        {name: row[name] for name in ("source_id", "line_no", "value", "verdict", "correction")} for row in sheet.rows
    ]
    assert sheet.submit() == {
        "audit": 2,
        "layer": "stress",
        "ok": 19,
        "wrong": 1,
        "unreviewed": 0,
        "new_corrections": 1,
    }


def test_letters_that_an_old_encoding_lost_are_not_stored(store, draw):
    sheet = draw("sounds")
    sheet.row("ferry", 1, "light").update(verdict="wrong", correction="l ˈɪ t")
    with pytest.raises(VersestoreError, match="UTF-8"):
        audit_import(store, sheet.save("cp1252"))
    sheet = draw("lemma")
    sheet.row("007", 2, "naïve").update(verdict="wrong", correction="naïf".encode().decode("cp1252"))
    with pytest.raises(VersestoreError, match="UTF-8"):
        sheet.submit()


def test_stripped_zeros_come_back_unless_the_line_may_be_shorter(store, draw, column):
    store.db.execute("UPDATE _layer_stress SET stress = '01010101'")
    sheet = draw()
    row = sheet.row("ferry", 1)
    row.update(verdict="wrong", correction="1010101")
    sheet.submit()
    assert column("stress")[1] == "1010101"  # no spreadsheet was involved, so it means what it says
    row.update(item=row["item"].lstrip("0"), correction="10101")
    sheet.submit()
    assert column("stress")[1] == "00010101"
    row.update(correction="101010")
    with pytest.raises(VersestoreError, match="leading zeros"):
        sheet.submit()


def test_a_sheet_drawn_before_a_new_ingest_corrects_the_moved_line(draw, reingest, column):
    sheet = draw()
    reingest("The ferry", "A line that was not there before,\nThe ferry")
    sheet.row("ferry", 2).update(verdict="wrong", correction="11111111")
    sheet.submit()
    assert column("stress")[3] == "11111111"


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_sheets_survive_libreoffice(store, draw, tmp_path, column):
    def convert(to, *paths):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", tmp_path / "saved", *paths]
        subprocess.run(command, check=True, capture_output=True, timeout=300)

    sheet = draw().fill()
    sheet.row("ferry", 1).update(verdict="wrong", correction="00010101")
    versestore.audit_sheet(store, [1], tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    for cells, row in zip(book.active.iter_rows(min_row=2), sheet.rows, strict=True):
        assert cells[9].number_format == "@"
        cells[8].value, cells[9].value = row["verdict"], row["correction"] or None
    book.save(tmp_path / "book.xlsx")
    for to in ("xlsx", "csv:Text - txt - csv (StarCalc):59,34,76"):
        convert(to, sheet.save("utf-8-sig"), tmp_path / "book.xlsx")
    for name in ("sheet", "book"):
        saved = list(openpyxl.load_workbook(tmp_path / "saved" / f"{name}.xlsx").active.iter_rows(min_row=2))
        assert not [cell for cells in saved for cell in cells if cell.data_type == "f"]
        assert [cells[7].value.lstrip("'") for cells in saved] == [row["value"].lstrip("'") for row in sheet.rows]
        assert "=SUM(A1) is all the clerk can say," in [cells[4].value.lstrip("'") for cells in saved]
    for path in (tmp_path / "saved").iterdir():
        assert audit_import(store, path, reviewer=path.name)["ok"].to_pylist() == [19]
    assert store.rows("SELECT correction, count(*) FROM audit_labels WHERE verdict = 'wrong' GROUP BY 1") == [
        ("00010101", 4)
    ]
    assert column("stress")[1] == "00010101"
