"""What a store keeps, and what it does again, when a plugin or a language changes."""

import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest

import versestore
from versestore.plugin import Column, Language, Layer, PoemTagger, find_language
from versestore.plugin.registry import registry


def test_a_correction_outlasts_versions_that_add_drop_move_or_retype_columns(store, plug, layers, tagger, column):
    honest, moods = tagger.tag_poem, layers["moods"]
    tagger.tag_poem = lambda *given: [row | {"refrain": False} for row in honest(*given)]
    refrain = {"refrain": Column("Whether it is a refrain", "boolean")}

    def install(columns):
        plug((layers | {"moods": replace(moods, columns=columns)}).values(), [tagger])
        versestore.annotate(store)
        return versestore.list_corrections(store)["status"].to_pylist()

    versestore.correct(store, "p2", 1, "moods", "grim")
    assert install(moods.columns | refrain) == ["active"]
    assert store.rows("SELECT mood, refrain FROM poem_moods WHERE poem_id = 2") == [("grim", False)]
    versestore.correct(store, "p2", 1, "refrain", "yes")
    assert install(moods.columns) == ["active", "orphaned"]
    assert column("SELECT mood FROM poem_moods WHERE poem_id = 2") == ["grim"]
    assert install(moods.columns | {"refrain": Column("Its number", "integer")}) == ["active", "orphaned"]
    assert install(refrain | moods.columns) == ["active", "active"]
    assert store.rows("SELECT mood, refrain FROM poem_moods WHERE poem_id = 2") == [("grim", True)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of Spanish, which is installed in its place."""
    shutil.copytree(find_language("es").folder, tmp_path / "verse_es", ignore=shutil.ignore_patterns("population*"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(registry().items["language"], "es", replace(find_language("es"), package="verse_es"))
    yield tmp_path / "verse_es"
    for name in [name for name in sys.modules if name.startswith("verse_es")]:
        del sys.modules[name]


def test_a_language_s_identity_follows_its_rules_and_nothing_else(folder):
    language = find_language("es")
    before = language.identity()
    assert replace(language, package="versestore_plugins.lang.es").identity() == before
    for path in folder.glob("*.*"):
        path.write_bytes(b"# A remark\r\n\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "corpora.toml").write_text("")
    assert language.identity() == before
    seen = {before, replace(language, assonance=False).identity()}
    for weight in (1, 2):
        np.savez(folder / "models" / "more.npz", weights=[weight] * weight)
        seen.add(language.identity())
    assert len(seen) == 4


def test_changed_rules_scan_again_and_spare_the_layers_of_an_absent_plugin(folder, make_store, plug, layers, tagger):
    plug(layers.values(), [tagger])
    store = make_store("Vuelve la tarde al río sin ruido", lang="es")
    plug()
    assert not len(versestore.annotate(store))
    with (folder / "syllabic.py").open("a") as file:
        file.write("CHANGED = True\n")
    assert "syllabic" in versestore.annotate(store)["tagger"].to_pylist()
    assert versestore.sql(store, "FROM tokens WHERE loud = 'TARDE'").num_rows == 1
    registry().items["language"]["es"] = Language("es")
    assert "tokeniser" not in versestore.annotate(store)["tagger"].to_pylist()


def test_a_tagger_may_adapt_to_two_layers_of_its_own(plug, make_store):
    class Twins(PoemTagger):
        name, provides, adapts_to, priority, isolated = "twins", ("one", "two"), ("one", "two"), 1, False
        calls = 0

        def tag_poem(self, lines, context):
            self.calls += 1
            assert self.calls < 9
            return [dict.fromkeys(self.provides, line.get("one") or line.get("two") or "a") for line in lines]

    plug([Layer(name, "line", {name: Column("A twin")}, "Twins") for name in Twins.provides], [Twins()])
    store = make_store("One line")
    versestore.correct(store, "p1", 1, "two", "b")
    assert versestore.sql(store, "SELECT one, two FROM lines").to_pylist() == [{"one": "b", "two": "b"}]
    assert not len(versestore.annotate(store))
