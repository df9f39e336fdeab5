"""A store follows its folder, and remembers how each file is read."""

import csv
import random
import re
import shutil
from pathlib import Path

import pytest

import versestore
from versestore.corpus.curation.ordering import is_out_of_order

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXTS = [path.read_text(encoding="utf-8").strip() for path in sorted(EXAMPLES.glob("*/*.txt"))]
STARRED = f"{TEXTS[0]}\n\n* * *\n\n{TEXTS[1]}"
FOLDERS = ("Poet A", "Poet B", "Poet B/Odes", "unknown", "reference/Poet C", ".")


def follow(store, *paths, **options):
    return versestore.ingest(store, paths, "en", follow=True, **options).poems["action"].to_pylist()


def held(store):
    """All that an analysis reads, in the order in which it reads it."""
    return store.rows("""
        SELECT poems.* EXCLUDE (poem_id, duplicate_of, display_name), original.source_id, text_hash
        FROM poems JOIN _poems USING (poem_id) LEFT JOIN _places USING (poem_id)
        LEFT JOIN (SELECT poem_id AS duplicate_of, source_id FROM poems) original USING (duplicate_of)
        ORDER BY coalesce(place, poem_id)
    """), store.rows("SELECT list(text ORDER BY line_no) FROM _lines GROUP BY poem_id ORDER BY 1")


def retouched(text, rng):
    return re.sub(rng.choice(re.findall(r"\w+", text) or ["$"]), "withy", text, count=1)


def disturb(folder, rng, spare, bin):
    """Do one thing to a folder that a user might, and return the folder."""
    file, other = rng.sample(sorted(folder.rglob("*.txt")), 2)
    text, new = file.read_text(encoding="utf-8"), folder / rng.choice(FOLDERS) / f"{rng.randrange(10**6)}.txt"
    new.parent.mkdir(parents=True, exist_ok=True)
    written = {
        "move": {file: None, new.with_name(file.name): text},
        "move and change": {file: None, new: retouched(text, rng)},
        "change": {file: retouched(text, rng)},
        "swap": {file: other.read_text(encoding="utf-8"), other: text},
        "delete": {file: None},
        "empty": {file: ""},
        "return": {new: rng.choice(bin)},
        "copy": {new: text},
        "add": {new: spare.pop()},
        "prepend": {file: f"{spare.pop()}\n\n* * *\n\n{text}"},
        "rename the folder": {},
    }[step := rng.choice(STEPS)]
    bin += [text] * (step in ("delete", "empty"))
    for path, content in written.items():
        path.unlink() if content is None else path.write_text(content, encoding="utf-8")
    return folder if written else folder.rename(folder.with_name(f"{folder.name}s"))


STEPS = ("move", "move and change", "change", "swap", "delete", "empty", "return", "copy", "add", "prepend")
STEPS += ("rename the folder",)


@pytest.mark.parametrize("seed", range(2))
def test_a_followed_store_holds_what_a_new_one_would(store, write, tmp_path, seed):
    rng, folder = random.Random(seed), tmp_path / "texts"
    spare = [" ".join(reversed(text.split(" "))) if n else text for n in (1, 0) for text in TEXTS][::-1]
    for number in range(14):
        write(f"texts/{FOLDERS[number % 5]}/{number}.txt", spare.pop(0))
    follow(store, folder)
    bin = [spare.pop()]
    with versestore.Store() as new:
        for _ in range(3):
            for _ in range(3):
                folder = disturb(folder, rng, spare, bin)
            follow(store, folder)
            new.db.begin()
            new.in_transaction = True
            follow(new, folder)
            assert held(store) == held(new)
            new.db.rollback()


def test_a_kept_store_gives_a_fresh_run_s_verdicts(tmp_path, caplog):
    caplog.set_level("INFO")
    folder = Path(shutil.copytree(EXAMPLES, tmp_path / "c"))
    first, second, third, *_ = sorted(folder.glob("*A/*.txt"))
    with versestore.Store() as kept:
        versestore.ingest(kept, folder)
        versestore.annotate(kept)
        (folder / "unknown" / "a.txt").write_text(retouched(first.read_text("utf-8"), random.Random(0)), "utf-8")
        first.unlink(), second.unlink(), third.rename(third.with_name("zenith.txt"))
        found, fresh = (versestore.run(folder, store=own, out=tmp_path / "r.html").verdicts for own in (kept, None))
        assert found.drop_columns("poem_id").to_pylist() == fresh.drop_columns("poem_id").to_pylist()
        assert [kept.poem_id(name) for name in found["source_id"].to_pylist()] == found["poem_id"].to_pylist()
        assert is_out_of_order(kept)
        assert "annotated alike" not in caplog.text  # a new poem is no reason to annotate the others again


@pytest.fixture
def worked(store, write, tmp_path):
    """A folder whose first poem has an edit and a correction."""

    def worked(text=TEXTS[0], line=1, **options):
        file = write("c/Poet A/mill.txt", text)
        write("c/Poet B/other.txt", TEXTS[5])
        versestore.ingest(store, file.parent, "en", **options)
        follow(store, tmp_path / "c")
        versestore.annotate(store)
        versestore.edit_poems(store, "poem_id = 1", {"year": 1850})
        versestore.correct(store, 1, line, "lemma", "corrected", token=2)
        return file

    return worked


def work(store):
    """The poems that have the edit, each with its author and its number of corrected words."""
    versestore.annotate(store)
    return store.rows("""
        SELECT source_id, author, count(*) FILTER (lemma = 'corrected')
        FROM poems JOIN tokens USING (poem_id) WHERE year = 1850 GROUP BY ALL ORDER BY 1
    """)


def test_work_goes_with_a_poem_that_is_moved_and_changed(store, worked, write, tmp_path):
    worked().unlink()
    write("c/unknown/doubt.txt", TEXTS[0] + " again")
    versestore.ingest(store, tmp_path / "c")
    assert work(store) == [("unknown/doubt.txt", None, 1)]
    assert store.value("SELECT count(*) FROM poems") == 2


def test_a_deleted_poem_is_shelved_and_returns_with_its_work(store, worked, write, tmp_path, caplog):
    file = worked()
    versestore.audit_sample(store, "stress", size=5, where="poem_id = 1", out=[sheet := tmp_path / "sheet.csv"])
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    with sheet.open("w", encoding="utf-8", newline="") as filled:
        csv.writer(filled).writerows([rows[0], *((row | {"verdict": "ok"}).values() for row in rows)])
    versestore.audit_import(store, sheet, reviewer="model")
    file.unlink()
    versestore.ingest(store, tmp_path / "c")
    assert "stay in the store: Poet A/mill.txt" in caplog.text
    assert follow(store, tmp_path / "c", dry_run=True) == ["unchanged", "shelved"] and work(store)
    assert follow(store, tmp_path / "c") == ["unchanged", "shelved"] and not work(store)
    assert "not trained on or judged: Poet A/mill.txt" in caplog.text
    assert store.rows("SELECT poem_id, source_id, corrections FROM shelved_poems") == [(1, "Poet A/mill.txt", 1)]
    assert follow(store, tmp_path / "c") == ["unchanged"]
    assert versestore.list_audits(store)["reviewed"].to_pylist() == [0]
    write("c/Poet B/back.txt", TEXTS[0] + " again")
    assert follow(store, tmp_path / "c") == ["added", "unchanged"]
    assert work(store) == [("Poet B/back.txt", "Poet B", 1)] and not store.rows("FROM shelved_poems")
    assert versestore.list_audits(store)["reviewed"].to_pylist() == [5]


def test_a_shelved_poem_can_be_removed_for_good(store, write, tmp_path):
    file, _ = write("c/a.txt", TEXTS[0]), write("c/b.txt", TEXTS[1])
    follow(store, tmp_path / "c"), file.unlink(), follow(store, tmp_path / "c")
    assert versestore.remove_poems(store, "true", shelved=True)["source_id"].to_pylist() == ["a.txt"]
    assert store.rows("SELECT poem_id FROM poems UNION ALL SELECT poem_id FROM _kept_lines") == [(2,)]


def test_only_the_given_paths_are_followed(store, write, tmp_path, caplog):
    versestore.ingest(store, write("downloads/Poet A/a.txt", TEXTS[0]).parents[1])
    shutil.rmtree(tmp_path / "downloads")
    with caplog.at_level("INFO"):
        assert follow(store, write("unknown/q.txt", TEXTS[1]).parent) == ["added"]
    assert "other paths, which stay in use: Poet A/a.txt" in caplog.text


def test_a_copy_of_the_folder_is_followed_too(store, worked, write, tmp_path):
    worked()
    write("c/Poet B/third.txt", TEXTS[6]), write("c/Poet B/fourth.txt", TEXTS[7]), write("c/Poet B/last.txt", TEXTS[8])
    follow(store, tmp_path / "c")
    shutil.copytree(tmp_path / "c", tmp_path / "copy")
    (tmp_path / "copy/Poet B/third.txt").unlink()
    (tmp_path / "copy/Poet A").rename(tmp_path / "copy/unknown")
    assert follow(store, tmp_path / "copy").count("shelved") == 1
    assert work(store) == [("unknown/mill.txt", None, 1)]


@pytest.mark.parametrize("name", ["Poet A/mill.txt", "Poet B/other.txt"])
def test_a_file_is_read_as_before_wherever_it_is(store, worked, write, tmp_path, name):
    worked(STARRED, line=20, verbatim=True).unlink()
    write(f"c/{name}", STARRED + " again")
    write("c/Poet B/new.txt", f"{TEXTS[2]}\n\n* * *\n\n{TEXTS[3]}")
    for _ in range(2):
        follow(store, tmp_path / "c")
    assert work(store) == [(name, name[:6], 1)]
    assert store.value("SELECT count(*) FROM poems WHERE source_id LIKE '%new.txt#%'") == 2
    assert store.rows("SELECT parse_filename(file), verbatim FROM readings WHERE verbatim") == [(name[7:], True)]


def test_work_goes_with_the_lines_of_a_poem_that_is_cut_and_joined(store, worked):
    file = worked(STARRED, line=20, verbatim=True)
    versestore.ingest(store, file.parents[1], forget_options=True)
    assert [corrected for *_, corrected in work(store)] == [0, 1]
    versestore.ingest(store, file, verbatim=True)
    assert [corrected for *_, corrected in work(store)] == [1]


def test_an_author_that_was_given_holds_until_the_file_is_filed_anew(store, write, tmp_path):
    def authors():
        follow(store, tmp_path / "c")
        return store.rows("SELECT author, year FROM poems ORDER BY poem_id")

    file = write("c/a.txt", TEXTS[0])
    versestore.ingest(store, file, author="Poet Z")
    table = write("table.csv", "file,author,year\nb.txt,Poet Y,1850\n")
    versestore.ingest(store, [write("c/b.txt", TEXTS[1]), table])
    file = file.rename(file.with_name("renamed.txt"))
    assert authors() == authors() == [("Poet Z", None), ("Poet Y", 1850)]
    (tmp_path / "c/unknown").mkdir()
    file.rename(tmp_path / "c/unknown/a.txt")
    assert authors() == authors() == [(None, None), ("Poet Y", 1850)]


def test_a_word_file_keeps_its_rulings_when_it_is_changed_and_renamed(store, write, docx, tmp_path):
    def save(name, text):
        return write(name, docx("".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in text.splitlines())))

    first = TEXTS[0].splitlines()[0]
    versestore.ingest(store, file := save("c/a.docx", TEXTS[0]), rulings={first: "epigraph"})
    file.unlink()
    follow(store, save("c/b.docx", TEXTS[0] + " again").parent)
    assert store.rows("SELECT poem_id, count_if(text = ?) FROM lines GROUP BY 1", [first]) == [(1, 0)]


def test_a_ruling_outlasts_an_ingest_until_it_is_withdrawn(store, stored, write):
    lines = [line for text in TEXTS[:2] for line in text.splitlines() if line]
    file = write("a.txt", "\n".join(lines))

    def poems(**options):
        versestore.ingest(store, file, **options)
        return [(poem.title, poem.line_count) for poem in stored(store)]

    assert poems() == [("a", len(lines))]
    ruled = poems(rulings={9: "title", "2-3": "note"})
    assert [count for _, count in ruled] == [6, len(lines) - 9] and ruled[1][0] == lines[8]
    write("a.txt", "\n".join(["A line that was not there at first,", *lines]))
    assert [count for _, count in poems()] == [7, len(lines) - 9]
    listed = versestore.list_stretches(store, file).to_pylist()
    assert [(row["number"], row["role"]) for row in listed if row["ruling"]] == [
        (3, "note"),
        (4, "note"),
        (10, "title"),
    ]
    assert [count for _, count in poems(rulings={lines[8].upper(): "auto"})] == [len(lines) - 1]


def test_a_ruling_takes_back_what_the_store_had_from_that_line(store, write):
    file = write("a.txt", f"Willow Water\n{TEXTS[0]}")
    for role, expected in (
        ("author", ("Willow Water", "a")),
        ("title", (None, "Willow Water")),
        ("verse", (None, "a")),
    ):
        versestore.ingest(store, file.parent, rulings={"a.txt:1": role})
        assert store.rows("SELECT author, title FROM poems") == [expected]


def test_a_ruling_on_one_file_leaves_it_filed_as_it_was(store, write, tmp_path):
    file = write("c/Poet A/Odes/a.txt", TEXTS[0])
    write("c/Poet B/b.txt", TEXTS[1])
    versestore.ingest(store, tmp_path / "c")
    versestore.ingest(store, file, rulings={5: "start"})
    assert store.rows("SELECT corpus, author, work FROM poems WHERE poem_id != 2") == [("c", "Poet A", "Odes")] * 2


def test_an_edited_author_that_outweighs_a_move_is_named(store, write, tmp_path, caplog):
    file = write("c/Poet A/a.txt", TEXTS[0])
    follow(store, tmp_path / "c")
    versestore.edit_poems(store, "true", {"author": "Poet Z"})
    file.parent.rename(tmp_path / "c/unknown")
    follow(store, tmp_path / "c")
    assert "keep the author that you gave them with `edit`: unknown/a.txt" in caplog.text


@pytest.mark.parametrize(
    ("rulings", "files", "cause"),
    [
        ({1: "tittle"}, 1, "'tittle' is no ruling"),
        ({"90-99": "note"}, 1, r"0\.txt has \d+ stretches, and so no 90-99"),
        ({0: "note"}, 1, "and so no 0"),
        ({1: "note"}, 2, "needs one file"),
        ({"no such words": "note"}, 2, "No stretch has the text"),
    ],
)
def test_a_ruling_that_names_nothing_is_refused(store, write, rulings, files, cause):
    with pytest.raises(versestore.VersestoreError, match=cause):
        versestore.ingest(store, [write(f"{n}.txt", TEXTS[n]) for n in range(files)], rulings=rulings)


def test_a_new_part_of_a_play_takes_the_edits_of_the_rest(store, write):
    def scenes(*kinds):
        return [
            {"text": TEXTS[at], "kind": kind, "work": work, "author": "Header", "year": 1700, "lang": "en"}
            for at, (work, kind) in enumerate(kinds)
        ]

    versestore.ingest(store, write("p.jsonl", scenes(("Play", "verse"), ("Play", "verse"))))
    versestore.edit_poems(store, "true", {"author": "Poet A", "year": 1613})
    later = scenes(("Play", "verse"), ("Play", "verse"), ("Play", "prose"), ("Masque", "prose"))
    versestore.ingest(store, write("p.jsonl", later))
    assert store.rows("SELECT author, year FROM poems ORDER BY poem_id") == [("Poet A", 1613)] * 3 + [("Header", 1700)]


def test_run_takes_every_reading_option_of_ingest():
    from typer.main import get_command

    from versestore.cli import app

    ingest, run = ({one.name for one in get_command(app).commands[name].params} for name in ("ingest", "run"))
    assert ingest - run == {"follow", "dry_run", "stretches", "set_aside"}


@pytest.mark.parametrize("folder", ["Ann Weir/Lorne", "unknown/Lorne", "reference/ovid", "reference/Ann Weir/Lorne"])
def test_a_file_that_is_ruled_on_alone_stays_where_its_folders_put_it(tmp_path, folder):
    verse = "The carter sings his only song\nTo horses that have heard it all\n"
    for place, text in {
        folder: f"{verse}\nAnd all the road is white and long\nAnd evening comes\n",
        "Bo Lee": verse[4:],
    }.items():
        (tmp_path / "case" / place).mkdir(parents=True)
        (tmp_path / "case" / place / "road.txt").write_text(text)
    filed = "SELECT author, work, meta FROM poems WHERE author IS DISTINCT FROM 'Bo Lee'"
    with versestore.Store() as store:
        versestore.ingest(store, tmp_path / "case", "en")
        before = store.rows(filed)
        versestore.ingest(store, tmp_path / "case" / folder / "road.txt", rulings={3: "start"})
        assert store.rows(filed) == 2 * before
