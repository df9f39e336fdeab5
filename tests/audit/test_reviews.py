import pytest

import versestore
from versestore import VersestoreError, audit_import, audit_rename


def reviewers(store):
    return dict(store.rows("SELECT reviewer, count(*) FROM audit_labels GROUP BY 1"))


def test_a_row_that_is_cleared_in_a_sheet_is_withdrawn(store, draw, column):
    raw, sheet = column("stress"), draw(where="source_id = 'ferry'").fill(wrong=1)
    sheet.submit()
    sheet.rows[0].update(verdict="", correction="", review="ask Ann")
    counts = sheet.submit()
    assert (counts["ok"], counts["wrong"], counts["unreviewed"], column("stress")) == (11, 0, 1, raw)
    assert versestore.list_audits(store)["reviewed"].to_pylist() == [11]


def test_a_fresh_sheet_or_another_file_takes_nothing_back(store, draw, tmp_path):
    for number in range(3):
        sheet = draw()
        sheet.rows[number]["verdict"] = "ok"
        sheet.path = tmp_path / "other.csv" if number == 2 else sheet.path
        assert sheet.submit()["ok"] == number + 1


def test_a_sheet_that_gets_its_name_later_is_one_reviewer_s(store, draw):
    sheet = draw().fill(wrong=3)
    sheet.submit()
    sheet.rows[0]["reviewer"] = "Zoë"
    sheet.submit()
    sheet.rows[0]["reviewer"] = "Zoe\u0308"  # as a Mac may save it
    sheet.fill(wrong=1).submit()
    assert reviewers(store) == {"Zoë": 20}
    assert len(versestore.list_corrections(store, status="active")) == 1


def test_renaming_joins_two_reviewers_and_keeps_the_later_verdicts(store, draw):
    sheet = draw()
    sheet.fill(wrong=1).submit(reviewer="Raeder")
    sheet.fill(wrong=3).submit(reviewer="Reader")
    audit_rename(store, "Raeder", "Reader")
    assert reviewers(store) == {"Reader": 20}
    assert versestore.list_corrections(store, status="active")["reviewer"].to_pylist() == ["Reader"] * 3
    with pytest.raises(VersestoreError, match="The reviewers are: Reader"):
        audit_rename(store, "Raeder", "Reader")


def test_downloads_are_told_apart_and_ordered_by_their_review(store, draw):
    def hand_in(review, day, name, wrong):
        for row in sheet.fill(wrong).rows:
            row.update(review=f"{review}@2020-01-0{day}T00:00:00.000Z", reviewer=name)
        return audit_import(store, sheet.save())["wrong"][0].as_py()

    sheet = draw()
    hand_in("a", 1, "", 1), hand_in("b", 1, "", 1)
    assert set(reviewers(store)) == {"anonymous", "anonymous 2"}
    assert hand_in("a", 2, "Ann", 1) == 1
    assert hand_in("a", 3, "Ann", 2) == 2
    assert hand_in("c", 2, "Ann", 5) == 2  # her older work, from another browser
    assert hand_in("a", 3, "Bob", 4) == 4  # her download, gone over by someone else in a spreadsheet
    assert reviewers(store) == {"Ann": 20, "Bob": 20, "anonymous 2": 20}
    sheet.rows[3]["verdict"] = "maybe"
    with pytest.raises(VersestoreError, match="item 4 of the page"):
        sheet.submit()


def stamped(sheet, day, name=""):
    for row in sheet.rows:
        row.update(review=f"a@2020-01-0{day}T00:00:00.000Z", reviewer=name)
    return sheet


@pytest.mark.parametrize("days", [(1, 2), (2, 1)])
@pytest.mark.parametrize("signed", [False, True])
def test_one_review_under_two_names_is_two_reviews(store, draw, days, signed):
    for day, name in zip(days, ("Ann", "Bob"), strict=True):
        stamped(draw().fill(wrong=day), day, name * signed).submit(reviewer=None if signed else name)
    assert reviewers(store) == {"Ann": 20, "Bob": 20}


def test_an_import_that_may_take_back_another_person_s_verdicts_is_refused(store, draw, contents, tmp_path):
    def refused(sheet, **options):
        before = contents()
        with pytest.raises(VersestoreError, match="may be another person's"):
            sheet.submit(**options)
        assert contents() == before

    stamped(draw().fill(wrong=1), 1).submit()
    refused(stamped(draw().fill(wrong=2), 2))
    refused(stamped(draw(), 2), reviewer="Bob")
    audit_rename(store, "anonymous", "Ann")
    refused(stamped(draw(), 2))
    stamped(draw().fill(wrong=2), 2).submit(reviewer="Bob")
    other = draw().fill(wrong=3)
    other.rows[0]["reviewer"] = "Cy"
    refused(other, reviewer="Ann")
    draw().fill(wrong=4).submit()
    other = draw().fill(wrong=5)
    other.path = tmp_path / "other.csv"
    refused(other)
    assert reviewers(store) == {"Ann": 20, "Bob": 20, "anonymous": 20}


def test_a_note_with_no_verdict_is_kept_and_counts_for_nothing(store, draw, caplog):
    sheet = draw()
    sheet.rows[0]["note"] = "Is this verse?"
    assert sheet.submit(reviewer="Ann")["unreviewed"] == 20
    assert "holds no verdict" in caplog.text
    audit_rename(store, "Ann", "Ann Weir")
    assert store.rows("SELECT reviewer, verdict, note FROM audit_labels") == [("Ann Weir", None, "Is this verse?")]
    assert versestore.list_audits(store)["reviewed"].to_pylist() == [0]
    sheet.rows[0]["note"] = ""
    sheet.submit(reviewer="Ann")
    assert not reviewers(store)


def test_reviewers_who_correct_the_same_lines_differently_do_not_agree_on_values(store, draw):
    sheet = draw(size=10).fill(wrong=3)
    sheet.submit(reviewer="Ann")
    for row in sheet.rows[:3]:
        row["correction"] = "1" * len(row["correction"])
    sheet.submit(reviewer="Bob")
    sheet.rows[0]["correction"] = ""
    sheet.submit(reviewer="Cy")
    rows = versestore.audit_agreement(store).select(["agreement", "kappa", "values", "value_agreement"]).to_pylist()
    assert [tuple(row.values()) for row in rows] == [(1, 1, 10, 0.7), (1, 1, 9, pytest.approx(7 / 9)), (1, 1, 9, 1)]


def test_an_accepted_value_outranks_an_earlier_correction_and_not_a_later_one(store, draw, column):
    raw, first = column("stress")[1], draw(where="source_id = 'ferry'")
    first.row("ferry", 1).update(verdict="wrong", correction="11111111")
    first.submit()
    second = draw()
    second.row("ferry", 1)["verdict"] = "ok"
    assert second.submit()["new_corrections"] == 1
    assert column("stress")[1] == raw
    second.row("ferry", 1)["verdict"] = ""
    second.submit()
    assert column("stress")[1] == "11111111"
    versestore.correct(store, "ferry", 1, "stress", "00000001")
    versestore.annotate(store)
    assert column("stress")[1] == "00000001"


def test_an_accepted_value_outlasts_new_tagging_until_that_is_undone(store, draw, column):
    raw, sheet = column("stress")[1], draw()
    sheet.row("ferry", 1)["verdict"] = "ok"
    sheet.submit()
    versestore.correct(store, "ferry", 1, "sounds", "f ˈɛ ɹ i ɹ i ɹ i ɹ i", token="ferry")
    assert column("stress")[1] == raw
    versestore.undo_corrections(store, audit=1)
    assert column("stress")[1] != raw


def test_an_accepted_rhyme_yields_to_a_later_correction_of_its_partner(store, draw, column):
    sheet = draw("rhyme")
    sheet.row("orchard", 1)["verdict"] = "ok"
    sheet.submit()
    versestore.correct(store, "orchard", 3, "rhyme", "none")
    assert column("rhyme_group", "orchard")[1] is None


def test_a_download_outlasts_the_renaming_and_removal_of_poems(store, draw):
    sheet = draw().fill()
    for row in sheet.rows:
        row.update(review="a@2020-01-01T00:00:00.000Z", source_id=row["source_id"].replace("ferry", "its old name"))
    versestore.remove_poems(store, "source_id = 'orchard'")
    counts = sheet.submit()
    assert (counts["ok"], counts["unreviewed"]) == (16, 0)
