import importlib
import os
import random
import shutil

import pytest

import versestore
from versestore.corpus.intake import writing


def actions(store, *paths, **options):
    return versestore.ingest(store, paths, options.pop("lang", "en"), **options).poems["action"].to_pylist()


@pytest.fixture
def corpus(write, tmp_path, others):
    write("c/poet/1.txt", others[0])
    write("c/poet/twin.txt", others[0])
    write("c/unknown/1.txt", others[1])
    write("c/many.jsonl", [{"text": text, "id": "same"} for text in others[2:]])
    return tmp_path / "c"


def test_the_same_files_change_nothing(store, stored, corpus, tmp_path, monkeypatch):
    assert actions(store, corpus, corpus / "poet") == ["added"] * 5
    before = stored(store), store.revision
    monkeypatch.chdir(corpus / "poet")
    link = corpus if os.name == "nt" else tmp_path / "link"  # Windows lets few users make links
    link.exists() or link.symlink_to(corpus)
    shutil.copytree(corpus, tmp_path / "copy")
    for paths in ([".."], ["1.txt", "../many.jsonl"], ["."], [link], [tmp_path / "copy"]):
        assert set(actions(store, *paths, lang=None)) == {"unchanged"}
    monkeypatch.chdir(tmp_path)
    assert set(actions(store, corpus.rename(tmp_path / "Moved"))) == {"unchanged"}
    assert (stored(store), store.revision) == before


def test_a_file_that_moved_can_still_change(store, stored, corpus, tmp_path, write, others):
    actions(store, corpus)
    moved = corpus.rename(tmp_path / "moved")
    write("moved/unknown/1.txt", others[1].replace("ivy", "moss"))
    assert actions(store, moved) == ["unchanged"] * 4 + ["updated"]
    write("moved/poet/1.txt", "Quite another poem")
    assert actions(store, moved).count("updated") == 1
    assert [poem.text for poem in stored(store) if poem.source_id == "poet/1.txt"] == ["Quite another poem"]
    assert len(stored(store)) == 5


def test_a_poem_filed_under_an_author_gets_that_author(store, stored, corpus):
    actions(store, corpus)
    (corpus / "unknown/1.txt").rename(corpus / "poet/found.txt")
    assert actions(store, corpus).count("updated") == 1
    assert (stored(store)[-1].poem_id, stored(store)[-1].author) == (5, "poet")


def test_poems_that_share_an_id_or_a_file_name_are_all_kept(store, stored, write, others):
    first = write("a/poems.jsonl", [{"id": 1, "text": text} for text in others[:2]])
    actions(store, first)
    actions(store, write("b/poems.jsonl", [{"id": 1, "text": others[2]}]))
    first.unlink()
    actions(store, write("c/poems.jsonl", [{"id": 1, "text": others[3]}]))
    assert [poem.text for poem in stored(store)] == others


def test_one_text_under_two_authors_is_two_poems(store, stored, write, others):
    for name in ("Poet A", "Poet B"):
        actions(store, write(f"{name}/1.txt", others[0]))
    assert [poem.author for poem in stored(store)] == ["Poet A", "Poet B"]


@pytest.mark.parametrize("ids", ["none", "running", "repeated"])
def test_inserting_and_editing_shifts_no_poem(store, stored, write, others, ids):
    def save(texts):
        numbers = {"none": [None] * 9, "running": range(9), "repeated": ["x"] * 9}[ids]
        return write("a.jsonl", [{"id": number, "text": text} for number, text in zip(numbers, texts, strict=False)])

    actions(store, save(others[:3]))
    edited = others[1].replace("ivy", "moss")
    actions(store, save([others[3], others[0], edited, others[2]]))
    assert [poem.text for poem in stored(store)] == [others[0], edited, *others[2:]]
    if ids == "none":
        assert [poem.source_id for poem in stored(store)] == [f"a.jsonl#{number}" for number in (1, 2, 3, 4)]


def test_an_id_holds_a_poem_through_a_rewrite(store, stored, write, others):
    actions(store, write("a.jsonl", [{"id": "x", "text": others[0]}, {"id": "y", "text": others[1]}]))
    path = write("a.jsonl", [{"id": "y", "text": others[2], "year": 1850}, {"id": "x", "text": others[0]}])
    assert actions(store, path) == ["updated", "unchanged"]
    assert [(poem.source_id, poem.text, poem.year) for poem in stored(store)][1] == ("y", others[2], 1850)


def test_a_vanished_poem_stays_and_is_reported(store, stored, write, others, caplog):
    actions(store, write("a.txt", "\n\n* * *\n\n".join(others)))
    assert actions(store, write("a.txt", "\n\n* * *\n\n".join(others[1:]))) == ["unchanged"] * 3 + ["kept"]
    assert len(stored(store)) == 4
    assert "poem_id IN (1)" in caplog.text


def test_corrections_and_edits_outlast_a_changed_file(store, stored, write, others):
    def save(text, stress, **about):
        return write("a.jsonl", [{"text": text, "annotation": {"stress": stress}, **about}])

    actions(store, save(others[0], ["01010101", "010101"]))
    versestore.correct(store, 1, 2, "stress", "110101")
    versestore.edit_poems(store, "true", {"author": "Poet A"})
    actions(store, save(f"At dawn\n{others[0]}", ["01", "01010101", "010101"], author="Poet B"))
    assert [(poem.author, poem.stress) for poem in stored(store)] == [("Poet A", ["01", "01010101", "110101"])]


def test_new_metadata_keeps_annotation_and_new_text_drops_it(store, stored, write, others):
    actions(store, write("a.jsonl", [{"text": others[0], "lang": "en"}]))
    versestore.annotate(store)
    actions(store, write("a.jsonl", [{"text": others[0], "lang": "en", "title": "Heron"}]))
    assert stored(store)[0].forms[1] == ["And", "watched", "the", "water", "pass"]
    actions(store, write("a.jsonl", [{"text": others[1], "lang": "en"}]))
    assert stored(store)[0].forms == [None, None]


@pytest.mark.parametrize("writes", [1, 2, 3])
def test_a_run_that_was_cut_short_ends_like_an_unbroken_one(store, stored, corpus, monkeypatch, writes):
    with versestore.Store() as unbroken:
        actions(unbroken, corpus)
        expected = stored(unbroken)
    real, allowed = writing._write, iter(range(writes))

    def write_or_stop(*arguments):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(writing, "WRITE_LINES", 1)
        patch.setattr(writing, "_write", write_or_stop)
        actions(store, corpus)
    assert len(stored(store)) == writes
    actions(store, corpus)
    assert stored(store) == expected


def work_on(store, poem_id):
    versestore.edit_poems(store, f"poem_id = {poem_id}", {"title": "Edited", "year": 1850, "author": "Poet Z"})


def edited(store, stored):
    return [(poem.source_id, poem.text) for poem in stored(store) if poem.year == 1850]


@pytest.mark.parametrize(("old", "new"), [("1.txt", "2.txt"), ("2.txt", "1.txt")])
@pytest.mark.parametrize("changed", [False, True], ids=["as it was", "changed too"])
def test_work_follows_a_renamed_file(store, stored, write, verse, others, monkeypatch, old, new, changed):
    monkeypatch.setattr(importlib.import_module("versestore.corpus.intake.ingest"), "BATCH_LINES", 1)
    monkeypatch.setattr(importlib.import_module("versestore.corpus.intake.ingest"), "TASK_BYTES", 1)
    folder = write(f"c/poet/{old}", verse["en"]).parent.parent
    actions(store, folder, jobs=1)
    versestore.annotate(store)
    versestore.correct(store, 1, 1, "lemma", "corrected", token=2)
    work_on(store, 1)
    text = verse["en"].replace("frost", "rime") if changed else verse["en"]
    write(f"c/poet/{new}", text)
    write(f"c/poet/{old}", others[1])
    actions(store, folder, jobs=1)
    versestore.annotate(store)
    moved, added = stored(store)
    assert (moved.source_id, moved.text, moved.title, moved.lemmas[0][1]) == (
        f"poet/{new}",
        text,
        "Edited",
        "corrected",
    )
    assert (added.source_id, added.title, added.author, added.year) == (f"poet/{old}", old[0], "poet", None)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
def test_work_follows_its_text_however_files_are_shuffled(store, stored, write, others, tmp_path, seed, packed):
    rng = random.Random(seed)
    for turn in range(4):
        names = rng.sample([f"{folder}/{n}.txt" for folder in ("poet", "unknown") for n in (1, 2, 3)], 4)
        shutil.rmtree(tmp_path / "c", ignore_errors=True)
        for name, text in zip(names, others, strict=True):
            write(f"c/{name}", text)
        actions(store, shutil.make_archive(tmp_path / "c", "zip", tmp_path / "c") if packed else tmp_path / "c")
        if not turn:
            for poem in stored(store):
                versestore.edit_poems(store, f"poem_id = {poem.poem_id}", {"year": others.index(poem.text)})
        assert sorted((p.year, p.text, p.source_id.removeprefix("c.zip/"), p.author) for p in stored(store)) == [
            (at, others[at], name, "poet" if "poet" in name else None) for at, name in enumerate(names)
        ]


@pytest.mark.parametrize("name", ["unknown/q.txt", "q.jsonl"])
def test_another_poem_in_the_same_place_inherits_nothing(store, stored, write, others, tmp_path, caplog, name):
    def save(text, name=name):
        write(f"c/{name}", text if name.endswith("txt") else [{"id": "q", "text": text}])
        return actions(store, tmp_path / "c")

    save(others[0])
    (source_id,) = (poem.source_id for poem in stored(store))
    work_on(store, 1)
    assert save(others[1]) == ["added", "kept"]
    assert [(poem.source_id, poem.author, poem.text) for poem in stored(store)] == [
        (f"{source_id} (replaced)", "Poet Z", others[0]),
        (source_id, None, others[1]),
    ]
    assert "poem_id IN (1)" in caplog.text
    assert save(others[1]) == ["unchanged", "kept"]
    save(others[0])
    assert edited(store, stored) == [(source_id, others[0])]


def test_a_replaced_poem_is_found_again_by_a_later_ingest(store, stored, write, others):
    actions(store, write("1.txt", others[0]))
    work_on(store, 1)
    actions(store, write("1.txt", others[1]))
    actions(store, write("2.txt", others[0]))
    assert edited(store, stored) == [("2.txt", others[0])] and len(stored(store)) == 2


@pytest.mark.parametrize("then", [["1.txt"], ["1.txt", "2.txt"]])
def test_work_follows_a_renamed_file_that_was_ingested_first_and_alone(store, stored, write, others, tmp_path, then):
    actions(store, write("1.txt", others[0]))
    versestore.annotate(store)
    versestore.correct(store, 1, 1, "lemma", "corrected", token=2)
    write("1.txt", others[1])
    actions(store, write("2.txt", others[0]))
    assert actions(store, *(tmp_path / name for name in then)) == ["added", "unchanged"][: len(then)]
    moved, added = stored(store)
    assert (moved.poem_id, moved.source_id, moved.lemmas[0][1], moved.is_duplicate) == (1, "2.txt", "corrected", False)
    assert (added.source_id, added.text) == ("1.txt", others[1])
    assert actions(store, tmp_path / "1.txt", tmp_path / "2.txt") == ["unchanged"] * 2


def test_another_poem_takes_neither_the_language_nor_the_year_of_the_last(store, stored, write, verse):
    table = write("metadata.csv", "file,year\nq.txt,1850\n")
    actions(store, write("q.txt", verse["en"]), table)
    actions(store, write("q.txt", verse["de"]), lang=None)
    assert [(poem.lang, poem.year) for poem in stored(store)] == [("de", None)]


@pytest.mark.parametrize("change", ["respelt", "prefaced", "cut"])
def test_work_outlasts_a_thorough_change(store, stored, write, verse, others, change):
    text = {
        "respelt": "The myller keepes hys lanterne litt,\nAnd bye the weire hee loues to sitte;\n\n"
        "Butte when the froste ys on the stone\nHee walkes along the banke alone.",
        "prefaced": "\n".join(others * 2) + "\n\n" + verse["en"],
        "cut": verse["en"].split("\n\n")[1],
    }[change]
    actions(store, write("a.txt", verse["en"]))
    work_on(store, 1)
    actions(store, write("a.txt", text), verbatim=True)
    assert edited(store, stored) == [("a.txt", text)]


def test_one_epigraph_does_not_make_two_poems_one(store, stored, write, verse):
    def poem(word):
        return verse["en"] + "".join(f"\n{word}{n} {word}{n}a {word}{n}b {word}{n}c" for n in range(40))

    actions(store, write("a.jsonl", [{"text": poem("x")}]))
    work_on(store, 1)
    actions(store, write("a.jsonl", [{"text": poem("q")}]))
    assert [text for _, text in edited(store, stored)] == [poem("x")]


def test_a_removed_poem_s_id_is_never_another_s(store, stored, write, others):
    actions(store, write("a.txt", others[0]))
    versestore.remove_poems(store, "true")
    actions(store, write("b.txt", others[1]))
    assert [poem.poem_id for poem in stored(store)] == [2]
