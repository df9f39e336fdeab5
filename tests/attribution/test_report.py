import csv
import json
import re
import shutil
import string

import pytest
from lxml import etree

import versestore
from versestore import VersestoreError
from versestore.pages.words import feature_words
from versestore.report.page import _odds
from versestore.runtime.plots import drawing

MARKUP = "<b>$x^{</b> & </svg></script>"
LONG_NAMES = {"A": "Wolkensteinhausenbergeraa", "B": "Wolkensteinhausenbergerbb", "C": "Čech", "D": "Vrchlický"}


def cells(page, table):
    """The rows that are shown, by their headings."""
    heads = page.locator(f"{table} thead th").all_text_contents()
    rows = page.locator(f"{table} tbody tr:visible").evaluate_all(
        "rows => rows.map(r => [...r.cells].map(c => c.textContent))"
    )
    return [dict(zip(heads, row, strict=True)) for row in rows]


def words_of(report, part):
    return " ".join(etree.parse(report, etree.HTMLParser()).xpath(f"string(//*[@id='{part}'])").split())


@pytest.fixture(scope="module")
def study(tmp_path_factory, poems, verse):
    """Long names, a play of 15 short scenes, two sonnets, and texts that cannot be judged."""
    rows = [{**poem, "author": LONG_NAMES[poem["author"][-1]]} for poem in poems("ABCD")]
    rows += [
        {"work": "Play", "title": f"Act II, Scene {n + 1}", "text": verse("AB"[n // 8], 100 + n, 24)} for n in range(15)
    ]
    rows += [{"title": "Sonnet", "text": verse(hand, 200, 14)} for hand in "CZ"]
    rows += [
        {"title": "Blank", "text": ""},
        {
            "title": "Abend",
            "text": "Der Abend kommt, die Glocke schweigt,\nund über uns der Nebel steigt.",
            "lang": "de",
        },
        {"title": "Greek", "text": "\n".join(f"λόγος {'αβγδεζηθικλμ'[line:]} φως νερό" for line in range(12))},
    ]
    folder = tmp_path_factory.mktemp("report")
    (folder / "poems.jsonl").write_text("\n".join(json.dumps({"lang": "en", **row}) for row in rows), encoding="utf-8")
    return versestore.run(folder / "poems.jsonl", store=folder / "poems.duckdb", out=folder / "report.html", jobs=1)


def test_nothing_is_cut_off_on_a_phone_or_on_paper(study, visit, overflowing, broken_words):
    page = visit(study.report)
    assert overflowing(page, "phone") == []
    assert all(
        own.is_visible() for own in page.locator("#verdicts tbody tr >> nth=0").locator("td:not([hidden])").all()
    )
    sizes = page.locator("svg:visible text").evaluate_all(
        "all => all.map(x => parseFloat(getComputedStyle(x).fontSize) * x.ownerSVGElement.getScreenCTM().a)"
    )
    assert min(sizes) >= 9
    assert overflowing(page, "A4") == [] and broken_words(page) == []
    assert not page.console_messages()


def test_false_verdicts_are_stated_at_the_disputed_texts_own_length(study):
    trust = words_of(study.report, "trust")
    own = [row for row in study.validation.summary["strangers"] if row["disputed"]]
    assert [row["lines"] for row in own] == [12, 24]
    assert "At 12 lines" in trust and "at 24 lines" in trust and "can be false" in trust
    assert all(f"({row['strangers_attributed']:.1%})" in trust for row in own)
    assert "always" not in trust and "which suggests" in trust


def test_the_figures_that_decide_a_verdict_are_shown_and_saved_as_numbers(study, visit):
    page = visit(study.report)
    with page.expect_download() as download:
        page.click(".tools:has(+ #verdicts) button")
    saved = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    for row, verdict in zip(saved, study.verdicts.to_pylist(), strict=False):
        assert (row["Text"], row["Verdict"]) == (verdict["name"], verdict["verdict"])
        if verdict["log10_lr"] is not None:
            assert float(row["Probability"]) == verdict["probability"] and row["Strength"][:4] in verdict["strength"]
            assert float(row["Likelihood ratio, log10"]) == verdict["log10_lr"]
    needed = re.search(r"needs a ratio of ([\d.]+) to 1 and a probability of 0.9", page.inner_text("#verdict"))
    assert float(needed[1]) == pytest.approx(10 ** study.verdicts["bar"][0].as_py(), rel=0.05)


def test_a_ratio_below_the_bar_is_not_rounded_up_to_it():
    assert [_odds(ratio, 1.28) for ratio in (1.2, 1.27, 1.29)] == ["16 to 1", "under 19 to 1", "19 to 1"]


def test_uncertain_says_why_and_what_would_help(study, visit):
    page = visit(study.report)
    doubts = [row["Text"] for row in cells(page, "#verdicts") if row["Verdict"] == "uncertain"]
    assert doubts and all(re.search("would (help|settle it)", words) for words in doubts)
    assert re.search("would (help|settle it)", page.inner_text("#doubts"))


def test_labels_are_distinct_and_have_their_titles(study, visit):
    page = visit(study.report)
    names = [row["Text"].strip() for row in cells(page, "#verdicts")]
    assert len(set(names)) == len(names) == 20 and sum("Sonnet" in name for name in names) == 2
    labels = page.locator("#rolling svg:visible text").all_text_contents()
    assert {LONG_NAMES["A"], LONG_NAMES["B"]} < set(labels)
    assert len({label for label in labels if "Scene" in label}) == 15


def test_texts_that_were_not_judged_are_named(study, visit):
    page = visit(study.report)
    rows = [row for row in cells(page, "#verdicts") if row["Verdict"] == "not judged"]
    assert sorted(row["Text"].split()[0] for row in rows) == ["Abend", "Blank", "Greek"]
    assert not any(row["Nearest candidate"] or row["Probability"] for row in rows)
    assert "3 texts were not judged" in page.inner_text(".lead")


def test_a_feature_leads_to_its_lines_and_back_returns(study, visit):
    page, evidence = visit(study.report), study.evidence.to_pylist()
    for number in (0, 5, 10):
        page.locator("#text-1 .features a").nth(number).click()
        page.wait_for_selector("#reader .line")
        assert list(map(int, page.locator("#reader .number").all_text_contents())) == evidence[number]["line_nos"]
        assert evidence[number]["example"] in page.locator("#reader .verse").all_text_contents()
        page.go_back()


def test_a_whole_text_is_read_and_searched(study, visit, verse):
    page, lines = visit(study.report), verse("A", 100, 24).strip().split("\n")
    page.click("#text-1 >> text=Read the whole text")
    page.wait_for_selector("#reader .line")
    assert page.locator("#reader .verse").all_text_contents() == [line.strip() for line in lines]
    page.fill("#reader [name=words]", lines[20].upper())
    page.keyboard.press("Enter")
    page.wait_for_selector("#reader mark")
    assert page.locator("#reader .number").all_text_contents() == ["21"]


def test_a_window_along_a_work_leads_to_its_lines(study, visit):
    page = visit(study.report)
    page.click("text=Table of the windows")
    page.click("#windows tbody tr:nth-child(2) a")
    page.wait_for_selector("#reader .line")
    assert page.inner_text("#reader h1") == "Play, lines 26 to 125"
    numbers = page.locator("#reader .number").all_text_contents()
    assert (len(numbers), numbers[0], numbers[-1]) == (100, "2", "5")


def test_a_borrowing_is_noted_beside_the_verdict_and_a_closed_set_is_stated(poems, verse, tokenised, tmp_path):
    known, borrowed = poems("AB"), "the miller weighed his barley twice\nand sold the chaff <b> for half the price"
    known[10] |= {"title": "Mill", "text": f"{known[10]['text']}\n{borrowed}"}
    known[0]["text"] += "\nsuch velvet herons"
    store = tokenised([*known, {"text": f"{verse('A', 50, 40)}\n{borrowed}\nno velvet herons"}])
    report = versestore.make_report(store, tmp_path / "r.html", features="word", closed_set=True).report
    assert "15 words in a row with Mill by Poet B" in words_of(report, "verdicts")
    evidence = words_of(report, "evidence")
    assert "chaff <b> for" in evidence and "such velvet herons Poet A" in evidence
    assert re.search(r"\d with Poet A \([\d.]+ expected\)", evidence)
    assert "is attributed to Poet A, on the assumption that a candidate wrote it" in words_of(report, "verdict")
    assert words_of(report, "verdict").count("a stranger's text would be attributed too") == 1
    assert "Strangers" not in words_of(report, "validation") and "Attributed" in words_of(report, "lengths")


def test_scenes_are_marked_at_their_own_edges(study):
    with drawing(*study.rolling.size) as figure:
        study.rolling.draw(figure)
    edges = [segment[0, 0] for segment in figure.axes[0].collections[-1].get_segments()]
    assert edges == [24 * scene + 0.5 for scene in range(1, 15)]


def test_names_are_sorted_as_words_and_codes_are_spelt_out(study, visit):
    page = visit(study.report)
    assert [row["Author"] for row in cells(page, "#candidates")] == [LONG_NAMES[hand] for hand in "CDAB"]
    shown = " ".join(page.locator("#evidence, #annotation").all_text_contents())
    assert not re.findall(r"\b(?:[ITDA]\d[mfd]?|NOUN|ADP|[CS]CONJ|POS_\w+)\b|beat -\d", shown)


@pytest.mark.parametrize(
    ("family", "feature", "words"),
    [
        ("line_forms", "I5f after T4", "iambic pentameter with a feminine ending after trochaic tetrameter"),
        ("line_frames", "| SCONJ PRON", "subordinating conjunction + pronoun opening a line"),
        ("delexicalised", "a POS_NOUN ,", "“a” + noun + “,”"),
        ("rhythm_deviations", "unstressed beat -4", "unstressed beat on the 4th syllable from the end"),
        ("pauses", "; after -1", "“;” before the last syllable"),
        ("word_pieces", "ing_", "a word ending “ing”"),
        ("word_rhythms", "0 10 |", "words stressed × then /× ending a line"),
        ("line_joins", "∅ | (capital)", "a line ending with no mark, the next opening with a capital"),
        ("rhyme_pos", "f NOUN ~ VERB", "feminine rhyme of noun and verb"),
        ("rhyme_scheme", "- - - -", "4 lines in turn, each: unrhymed"),
        ("spellings", "loue", "the spelling “loue”"),
        ("spellings", "…esse", "a word ending “esse”"),
        ("mark_pairs", ", and", "“,” + “and”"),
        ("mark_pairs", "/ |", "“/” ending a line"),
        ("word_pairs", "| my love/low", "“my” + “love” or “low” opening a line"),
        ("pauses", "a store's own", "a store's own"),
        ("unknown_family", "I5f", "I5f"),
    ],
)
def test_features_are_put_in_plain_words(family, feature, words):
    assert feature_words(family, feature) == words


def test_hundreds_of_poems_can_be_searched_and_printed(visit, printed, poems, verse, tokenised, tmp_path):
    disputed = [{"title": f"Song {n}", "text": verse("AB"[n % 2], 100 + n)} for n in range(1, 131)]
    page = visit(
        versestore.make_report(tokenised([*poems("AB"), *disputed]), tmp_path / "r.html", features="word").report
    )
    page.select_option("#verdict select[aria-label='Nearest candidate']", "Poet B")
    page.click("#verdicts th >> text=Text")
    page.click("#verdicts th >> text=Text")
    assert page.locator("#verdicts a:visible").all_text_contents()[:2] == ["Song 129", "Song 127"]
    page.fill("#verdict input[type=search]", "song 125")
    (row,) = cells(page, "#verdicts")
    assert row["Runner-up"] == "Poet A"
    page.click("#verdicts a:visible")
    page.wait_for_selector("#text-125 table")
    paper = " ".join(printed(page).split())
    assert "Only 1 of 130 rows are shown: those with “song 125” and Nearest candidate: Poet B." in paper
    assert paper.count("Speaks for") == 1 and "Song 124" not in paper


def test_one_candidate_has_a_likelihood_ratio_and_no_accuracy(study, tmp_path, caplog):
    caplog.set_level("INFO")
    store, author = study.report.with_name("poems.duckdb"), LONG_NAMES["A"]
    found = versestore.make_report(store, tmp_path / "r.html", where=f"author = '{author}'", by="work")
    assert f"Did {author} write" in found.report.read_text(encoding="utf-8")
    shown = words_of(found.report, "verdict") + words_of(found.report, "validation") + caplog.text
    assert "likelihood ratio" in words_of(found.report, "rolling") and "for another hand" in shown
    assert not re.findall("(?i)best guess|chance|often taken|circumstance|runner-up|probability", shown)
    assert {"Play": 360}.items() <= {row["name"]: row["lines"] for row in found.verdicts.to_pylist()}.items()
    assert "at 360 lines" in words_of(found.report, "trust")


def test_a_mixed_work_is_shown_with_the_place(store, tmp_path):
    found = versestore.make_report(store, tmp_path / "r.html", by="work", features="word:50")
    shown = words_of(found.report, "verdict")
    assert "1 text is mixed" in shown and "Its parts disagree" in shown and "(like Poet D)" in shown
    assert "versestore rolling" not in shown and found.rolling


@pytest.mark.parametrize("hands", ["A", "AB"])
def test_run_takes_prose_and_says_when_nothing_stands_for_a_stranger(hands, verse, command, tmp_path):
    for name, hand, number in [*((f"Hand {h}/{n}", h, n) for h in hands for n in range(3)), ("unknown/tale", "A", 9)]:
        (tmp_path / "novels" / name).parent.mkdir(parents=True, exist_ok=True)
        sentences = [line.rstrip(",. ") + "." for line in verse(hand, number, 60).split("\n")]
        (tmp_path / "novels" / f"{name}.txt").write_text(" ".join(sentences), encoding="utf-8")
    out = tmp_path / "r.html"
    # Spanish has no population of prose.
    (row,) = json.loads(
        command("run", tmp_path / "novels", "--prose", "--lang", "es", "--trust-lang", "--out", out, "--format", "json")
    )
    assert (row["author"], row["verdict"], row["lines"]) == ("Hand A", "uncertain", 60)
    assert "Nothing here can stand for a stranger" in words_of(out, "trust")
    assert "Sentences" in words_of(out, "verdicts") and "Likelihood ratio" not in words_of(out, "verdicts")


def test_run_attributes_the_examples(examples, cli, tmp_path):
    done = cli("run", examples, "--format", "json", cwd=tmp_path)
    assert {row["source_id"]: row["author"] for row in json.loads(done.stdout)} == {
        "unknown/the-ladder.txt": "Hand A",
        "unknown/the-compass.txt": "Hand B",
        "unknown/to-the-west-wind.txt": "Hand C",
    }
    assert "Testing on passages of " in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_with_no_candidate_there_are_leads_and_no_verdict(examples, command, visit, printed, tmp_path):
    (short := tmp_path / "short.txt").write_text("The night is cold\nand I am old", encoding="utf-8")
    out = tmp_path / "r.html"
    rows = json.loads(command("run", examples / "unknown", short, "--lang", "en", "--out", out, "--format", "json"))
    assert [(row["verdict"], row["author"]) for row in rows] == [("not judged", None)] * 4
    notes = {row["lines"]: row["note"] for row in rows}
    assert "leads need 8 lines" in notes.pop(2)
    paper = " ".join(printed(visit(out)).split())
    assert "The true author may well be none of them" in paper
    for note in notes.values():
        leads = note.partition("Leads, not a verdict: ")[2][:-1].split("; ")
        assert len(set(leads)) == 5 and all(name in paper for name in leads)


def test_run_annotates_once_where_only_some_poems_bring_a_layer(poems, verse, tmp_path):
    known = poems("AB")
    for poem in known[:10]:
        poem["annotation"] = {"stress": ["1111111111"] * 12}
    rows = [json.dumps({"lang": "en", **poem}) for poem in (*known, {"text": verse("B", 100, 20)})]
    (source := tmp_path / "poems.jsonl").write_text("\n".join(rows), encoding="utf-8")
    reading = versestore.run(source, out=tmp_path / "report.html").model.reading
    assert reading.taggers["stress"].tagger == "accentual" and not reading.retagged


def test_run_refuses_a_bad_output_before_any_work(examples, tmp_path):
    for options in ({"out": tmp_path / "absent" / "r.html"}, {"out": tmp_path / "same", "store": tmp_path / "same"}):
        with pytest.raises(VersestoreError):
            versestore.run(examples, **options)
    assert not list(tmp_path.iterdir())


def test_a_report_with_two_authors(visit, poems, verse, make_store, tmp_path):
    known = [{**poem, "author": MARKUP if poem["author"] == "Poet B" else "Poet A"} for poem in poems("AB")]
    disputed = [{"title": MARKUP, "text": f"{verse('A', 50, 20)}\n{MARKUP}"}, {"text": verse("B", 50, 320)}]
    study = versestore.make_report(make_store(*known, *disputed), tmp_path / "report.html")
    page = visit(study.report)
    assert page.locator("h2").all_inner_texts() == [
        "Verdict",
        "Evidence",
        "Validation",
        "Annotation quality",
        "Methods",
    ]
    assert page.inner_text(".lead").startswith(MARKUP)
    assert "none of these" not in " ".join(row["Verdict"] for row in cells(page, "#verdicts")).lower()
    assert [row["Nearest candidate"] for row in cells(page, "#verdicts")] == ["Poet A", MARKUP]
    assert f"The seed was 0. Versions: versestore {versestore.__version__}" in page.inner_text("#methods")
    assert page.locator("b:not(.letter)").count() == 0

    assert not page.is_visible("#text-2 table")
    page.click("#verdicts a >> nth=1")
    page.wait_for_selector("#text-2 table")
    with page.expect_download() as download:
        page.click("[data-file='rolling.svg']")
    download.value.save_as(tmp_path / "rolling.svg")
    words = " ".join(etree.parse(tmp_path / "rolling.svg").getroot().itertext())
    assert all(part in words for part in ("Poet A", "along the work", "probability", "An attribution report"))
    (tmp_path / "image.html").write_text("<img src='rolling.svg'>", encoding="utf-8")
    assert visit(tmp_path / "image.html").evaluate("document.images[0].naturalWidth") > 800


def test_a_report_with_fifty_authors(visit, poems, verse, tokenised, tmp_path):
    hands = [first + second for first in "AB" for second in string.ascii_uppercase[:25]]
    store = tokenised([*poems(hands, each=4), {"text": verse("AC", 50, 20)}])
    page = visit(versestore.make_report(store, tmp_path / "report.html", features="word").report)
    assert "Poet AC" in page.inner_text(".lead")
    assert page.locator("#candidates tbody tr").count() == 50


def test_a_report_with_nothing_disputed_shows_validation_and_audits(store, tmp_path):
    copy, sheet = shutil.copy(store, tmp_path / "copy.duckdb"), tmp_path / "sheet.csv"
    versestore.remove_poems(copy, where="author IS NULL")
    versestore.audit_sample(copy, "stress", size=20, out=sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({**row, "verdict": "ok"} for row in rows)
    versestore.audit_import(copy, sheet)
    study = versestore.make_report(copy, tmp_path / "report.html", features="word")
    page = etree.parse(study.report, etree.HTMLParser())
    assert study.model is None and "nothing to attribute" in page.xpath("string(//*[@class='lead'])")
    assert page.xpath("//*[@id='audits']//td/text()")[:3] == ["stress", str(len(rows)), "100%"]
