import json
import zipfile

import pytest

import versestore
from versestore.corpus.intake import ingest as ingest_module
from versestore.plugin import Poem, Reader, hookimpl
from versestore.plugin.registry import registry

BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))

BAD_FILES = {
    "broken.jsonl": ('{"text": "fine"}\n{"text": ', "line 2"),
    "textless.jsonl": ('{"title": "x"}', 'no "text"'),
    "typed.jsonl": ('{"text": 5}', "$.text"),
    "language.jsonl": ('{"text": "x", "lang": "Klingonese"}', "not a language"),
    "short.jsonl": ('{"text": "a\\nb", "annotation": {"stress": ["1"]}}', "1 values of stress for 2 lines"),
    "digits.jsonl": ('{"text": "a", "annotation": {"stress": ["+"]}}', "line 1 has '+', which is no valid stress"),
    "forms.jsonl": ('{"text": "a b", "annotation": {"forms": [["ab"]]}}', "do not spell out"),
    "numbers.jsonl": ('{"text": "a\\nb", "annotation": {"forms": [["a"], [1]]}}', "poem 1: its line 2 has forms of"),
    "tags.jsonl": ('{"text": "a", "annotation": {"upos": [["X"]]}}', "for 0 forms"),
    "cut.json": ('[{"p_author": {}, "body": [[', "not valid JSON"),
    "deep.json": ('{"x":' + "[" * 100_000, "not valid JSON"),
    "empty.txt": (" \n", "no text"),
    "binary.txt": ("\0\1\2", "not text"),
    "long.txt": ("word " * 5000, "limit is 20,000"),
    "cut.xml": ("<TEI><l>a", "not well-formed"),
    "other.xml": ("<html/>", "not TEI"),
    "deep.xml": ("<TEI>" + "<div>" * 300 + "</div>" * 300 + "</TEI>", "limit of 256"),
    "entities.xml": (f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{BOMB}]><TEI><l>&e9;</l></TEI>', "XML"),
    "old.docx": ("not a zip", "damaged"),
    "old.xlsx": ("not a zip", "damaged"),
    "cut.zip": ("PK", "damaged"),
    "headless.csv": ("a,b\n1,2", "header row"),
    "header.csv": ("line_no,text", "no text"),
    "ragged.csv": ("author,text\nA,one, two", "row 2"),
    "quotes.csv": ('author,text\nA,"one\nB,two', "quotation marks"),
    "columns.conllu": ("1 word", "line 1"),
}


def test_each_bad_file_is_named_with_its_cause_and_the_others_go_in(store, stored, write, tmp_path, verse):
    for name, (content, _) in BAD_FILES.items():
        write(f"c/{name}", content)
    write("c/good.txt", verse["en"])
    problems = versestore.ingest(store, tmp_path / "c", "en").problems
    assert len(problems) == len(BAD_FILES)
    for name, (_, cause) in BAD_FILES.items():
        assert cause in problems[str(tmp_path / "c" / name)], name
    assert [poem.text for poem in stored(store)] == [verse["en"]]


def test_the_command_s_status_and_dry_run(cli, write, tmp_path, verse):
    paths, store = (write("good.txt", verse["de"]), write("bad.xml", "<")), tmp_path / "a.duckdb"
    done = cli("ingest", store, *paths, "--dry-run", "--format", "json", status=1)
    (row,) = json.loads(done.stdout)
    assert (row["action"], row["reader"], row["lang"], row["line_count"]) == ("added", "text", "de", 4)
    assert "bad.xml" in done.stderr
    assert not store.exists()
    assert json.loads(cli("ingest", store, *paths, "--format", "json", status=1).stdout)[0]["added"] == 1


def test_no_store_is_made_if_nothing_can_be_read(write, tmp_path, verse):
    (tmp_path / "none").mkdir()
    cases = {
        "no file or folder": [write("good.txt", verse["en"]), tmp_path / "mistyped"],
        "No file to read": [tmp_path / "none"],
        "no reader knows": [write("a.pdf", "x")],
        "not clear.*--lang": [write("short.txt", "Hello")],
    }
    for message, paths in cases.items():
        with pytest.raises(versestore.VersestoreError, match=message):
            versestore.ingest(tmp_path / "a.duckdb", paths)
    assert not list(tmp_path.glob("*.duckdb*"))


def test_a_forgotten_store_argument_makes_no_store_and_harms_no_file(write, tmp_path, verse):
    first, second = write("a.txt", verse["en"]), write("b.txt", verse["en"])
    with pytest.raises(versestore.VersestoreError, match="not a versestore store"):
        versestore.ingest(first, [second])
    assert first.read_text() == verse["en"]


def test_size_limits(store, write, tmp_path, verse):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(3 * 1024**3)
    with zipfile.ZipFile(tmp_path / "dense.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", bytes(101 * 1024**2))
    write("good.txt", verse["en"])
    dense, huge = versestore.ingest(store, tmp_path).problems.values()
    assert "200 times" in dense
    assert "2 GiB" in huge


def test_a_wrong_language_is_refused(read, write, verse):
    path = write("a.txt", verse["de"])
    with pytest.raises(versestore.VersestoreError, match=r"a\.txt.*German \(de\)"):
        read(path, lang="en")
    assert read(path, lang="en", trust_lang=True)[0].lang == "en"
    assert read(path, lang="German")[0].lang == "de"


def test_languages_are_recognised_poem_by_poem(read, write, verse):
    assert [p.lang for p in read(write("a.jsonl", [{"text": text} for text in verse.values()]), lang=None)] == list(
        verse
    )
    texts = [verse["en"]] * 20 + ["Hello", verse["de"]]
    assert [p.lang for p in read(write("a.jsonl", [{"text": text} for text in texts]), lang=None)] == ["en"] * 21 + [
        "de"
    ]


def test_russian_is_recognised(read, write):
    assert (
        read(write("a.txt", "Река течёт под старым мостом,\nИ мельник спит глубоким сном."), lang=None)[0].lang == "ru"
    )


def test_any_language_code_is_accepted(read, write):
    assert read(write("a.txt", "Kvarnen står vid vattnet"), lang="sv")[0].lang == "sv"


def test_workers_give_the_same_store(read, write, others, monkeypatch):
    paths = [write(f"{number}.txt", text) for number, text in enumerate(others)]
    monkeypatch.setattr(ingest_module, "TASK_BYTES", 1)
    assert read(*paths, jobs=2) == read(*paths, jobs=1)


def test_an_epic_is_ordinary_input(store, write):
    epic = "\n".join(f"{n}  And the wheel went round for the {n}th time" for n in range(1, 40_001))
    versestore.ingest(store, write("epic.txt", epic), "en")
    assert store.rows("SELECT count(*), arg_max(text, line_no) FROM lines") == [
        (40_000, "And the wheel went round for the 40000th time")
    ]


class SlashReader(Reader):
    name = "slashes"
    suffixes = (".slash",)

    def read(self, source):
        for row in source.lines():
            author, verse = row.split(":")
            yield Poem(verse.replace("/", "\n"), author=author)


def test_a_third_party_reader(store, stored, write, monkeypatch):
    class Plugin:
        @hookimpl
        def versestore_readers(self):
            return [SlashReader()]

    monkeypatch.setitem(registry().items, "reader", dict(registry().items["reader"]))
    monkeypatch.setattr(registry(), "owners", dict(registry().owners))
    registry().register(Plugin(), "slashes")
    outcome = versestore.ingest(store, [write("a.slash", "Poet A: one / two"), write("b.slash", "no colon")], "en")
    assert [(poem.author, poem.text) for poem in stored(store)] == [("Poet A", "one\ntwo")]
    assert "the reader slashes failed on it: ValueError" in next(iter(outcome.problems.values()))
