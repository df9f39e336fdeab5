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
    (tmp_path / "link").symlink_to(corpus)
    shutil.copytree(corpus, tmp_path / "copy")
    for paths in ([".."], ["1.txt", "../many.jsonl"], ["."], [tmp_path / "link"], [tmp_path / "copy"]):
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
