"""What a source says beyond the fixed columns, and the names that poems go by."""

import pytest

import versestore
from versestore.plugin import Poem, VersestoreError
from versestore.plugin.registry import registry
from versestore.store.columns import poem_column


@pytest.fixture
def given(store, write, monkeypatch):
    """Ingest poems as if a reader had returned them."""

    def given(*poems):
        monkeypatch.setattr(type(registry().get("reader", "jsonl")), "read", lambda self, source: poems)
        assert versestore.ingest(store, [write("poems.jsonl", "{}")], "en").problems == {}

    return given


def test_meta_is_kept_as_text(store, given, others):
    given(Poem(others[0], meta={"page": 7.0, "tags": ["a", "b"], "from": {"shelf": " B  2"}, "none": None, "ok": True}))
    assert store.value("SELECT meta FROM poems") == {"from.shelf": "B 2", "ok": "true", "page": "7", "tags": "a; b"}


def test_lines_keep_their_speakers_and_numbers_and_follow_the_file(store, given, others):
    for speaker in ("Ann", "Bess"):
        given(Poem(others[0], speakers=[speaker, None], labels=["10", "11"], shared=[False, True]), Poem(others[1]))
        assert store.rows("SELECT speaker, label, is_shared FROM lines ORDER BY poem_id, line_no")[:3] == [
            (speaker, "10", False),
            (None, "11", True),
            (None, None, False),
        ]


def test_edits_of_meta_outlast_an_ingest(store, given, others):
    poem = Poem(others[0], meta={"genre": "ode", "page": "3"})
    given(poem)
    versestore.edit_poems(store, "meta['genre'] = 'ode'", {"genre": "song", "meta.page": "", "meta['o'clock']": 5})
    given(poem)
    assert store.value("SELECT meta FROM poems") == {"genre": "song", "o'clock": "5"}
    assert store.value(f"SELECT {poem_column(store, 'meta.' + 'o' + chr(39) + 'clock')} FROM poems") == "5"
    with pytest.raises(VersestoreError, match=r"meta\.autor for a new key"):
        versestore.edit_poems(store, "true", {"autor": "X"})
    with pytest.raises(VersestoreError, match=r"Choose from .*genre"):
        poem_column(store, "genr")


def test_every_poem_has_a_name_of_its_own(store, given, others):
    scene = {"work": "The Weir", "title": "Scene 2", "meta": {"act": 3, "scene": 2}}
    abouts = [
        scene,
        scene | {"kind": "prose"},
        {"work": "The Weir", "title": "Act II, Scene 1"},
        {"work": "Odes", "title": "Civil"},
        {"title": "Sonnet"},
        {"title": "Sonnet"},
        {"id": "nameless"},
    ]
    given(*(Poem(f"{others[0]} {number}", **about) for number, about in enumerate(abouts)))
    assert [name for (name,) in store.rows("SELECT display_name FROM poems ORDER BY poem_id")] == [
        "The Weir 3.2",
        "The Weir 3.2 (prose)",
        "The Weir Act II, Scene 1",
        "Civil",
        "Sonnet [5]",
        "Sonnet [6]",
        "nameless",
    ]
    assert store.poem_id("The Weir 3.2") == 1
