import json
from dataclasses import replace

import pytest

import versestore
from versestore import VersestoreError
from versestore.plugin import Column, Layer


def test_each_unit_has_its_view(store, column):
    assert store.rows("SELECT loud, letters FROM tokens WHERE form = 'door'") == [("DOOR", 4)]
    assert column("SELECT stopped FROM lines WHERE poem_id = 1 ORDER BY line_no") == [True, False, True, False, True]
    assert column("SELECT shape FROM stanzas ORDER BY poem_id, stanza_no") == ["other", "couplet", "couplet"]
    assert store.rows("FROM poem_moods ORDER BY 1") == [(1, "calm"), (2, None)]
    described = "SELECT comment FROM duckdb_columns() WHERE table_name = 'poem_moods' AND column_name = 'mood'"
    assert column(described) == ["The poem's mood"]


def test_a_layer_is_renewed_when_one_that_it_reads_changes(store, column):
    versestore.correct(store, "p2", 1, "rhyme", "none")
    assert column("SELECT mood FROM poem_moods ORDER BY poem_id") == ["calm", "calm"]
    assert not len(versestore.annotate(store))


def test_a_store_keeps_its_layers_without_the_plugin(store, plug, column):
    plug()
    versestore.correct(store, "p2", 1, "rhyme", "none")
    assert column("SELECT mood FROM poem_moods ORDER BY poem_id") == ["calm", None]
    assert versestore.info(store)["missing_layers"].to_pylist() == [["moods", "shape", "shout", "stop"]]
    versestore.remove_poems(store, "poem_id = 1")
    assert column("SELECT DISTINCT poem_id FROM _layer_shape") == [2]


def test_a_layer_reaches_a_store_that_is_older_than_its_plugin(make_store, plug, layers, tagger, tmp_path):
    store = make_store("One line")
    plug(layers.values(), [tagger])
    versestore.export(store, tmp_path / "out.jsonl")
    assert versestore.annotate(store)["tagger"].to_pylist() == ["everything"]
    assert versestore.sql(store, "SELECT shape FROM stanzas")[0].to_pylist() == ["other"]


def test_a_changed_declaration_loses_nothing(store, plug, layers, column):
    grown = replace(layers["shape"], columns=layers["shape"].columns | {"refrain": Column("A refrain", "boolean")})
    plug([grown, replace(layers["moods"], unit="line")])
    versestore.annotate(store)
    assert store.rows("SELECT shape, refrain FROM stanzas WHERE poem_id = 2") == [("couplet", None)]
    assert column("SELECT DISTINCT mood FROM lines") == [None]
    assert column("SELECT DISTINCT mood FROM _retired1_moods WHERE poem_id = 1") == ["calm"]


def test_a_stored_layer_keeps_its_names_against_an_installed_one(store, plug, column, caplog):
    plug([Layer("temper", "poem", {"mood": Column("Another", "integer")}, "Tempers")])
    versestore.annotate(store)
    assert "Leaving out the layer temper" in caplog.text
    assert column("SELECT mood FROM poem_moods WHERE poem_id = 1") == ["calm"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"shape": "sestet"}, "'sestet', which is no valid shape"),
        ({"mood": "first"}, "several values of mood for one poem"),
        ({"letters": []}, "misaligned letters"),
    ],
)
def test_output_is_held_to_the_declaration(make_store, plug, layers, tagger, change, problem):
    honest = tagger.tag_poem
    tagger.tag_poem = lambda *given: [row | change if n else row for n, row in enumerate(honest(*given))]
    plug(layers.values(), [tagger])
    (message,) = versestore.sql(make_store("One line\nAnd two"), "SELECT message FROM failures")[0].to_pylist()
    assert problem in message


@pytest.mark.parametrize(
    ("name", "unit", "columns", "problem"),
    [
        ("my layer", "line", {"a": Column("A")}, "a-z"),
        ("mine", "word", {"a": Column("A")}, "unit 'word'"),
        ("mine", "line", {"text": Column("A")}, "uses itself"),
        ("mine", "line", {"a": Column("A", "date")}, "type 'date'"),
        ("mine", "poem", {"a": Column("A", notation="digits")}, "notation"),
        ("mine", "line", {"stress": Column("A")}, "both use the name stress"),
    ],
)
def test_a_faulty_declaration_is_refused(plug, name, unit, columns, problem):
    with pytest.raises(VersestoreError, match=problem):
        plug([Layer(name, unit, columns, "Mine")])


def test_a_layer_may_have_the_name_of_another_s_column(plug):
    plug([Layer("lemmas", "poem", {"headword": Column("Its chief word")}, "Chief words")])
    with versestore.Store() as store:
        assert store.query("FROM poem_lemmas").column_names == ["poem_id", "headword"]


def test_a_stored_declaration_stays_data(store, layers, plug, column):
    words = "it's; DROP TABLE _lines; --"
    plug([replace(layers["moods"], description=words), Layer("select", "line", {"from": Column(words)}, words)])
    versestore.annotate(store)
    assert column("SELECT comment FROM duckdb_views() WHERE view_name = 'poem_moods'") == [words]
    assert column('SELECT count(*) FROM lines WHERE "from" IS NULL') == [7]
    forged = json.loads(layers["moods"].declaration) | {"name": words}
    store.db.execute("INSERT INTO _layers VALUES (99, ?)", [json.dumps(forged)])
    with pytest.raises(VersestoreError, match="faulty declaration"):
        versestore.annotate(store)


def test_offsets_cut_each_token_from_its_line(make_store):
    store = make_store("„Příliš“ — 𝔞 ha, ha, ha!\nla (la) la, la", lang="cs")
    versestore.correct(store, "p1", 2, "tokens", "la la la , la")
    query = "SELECT text, form, char_start, char_end FROM tokens JOIN lines USING (poem_id, line_no)"
    rows = versestore.sql(store, f"{query} ORDER BY line_no, token_no").to_pylist()
    assert all(row["text"][row["char_start"] : row["char_end"]] == row["form"] for row in rows)
    assert [row["char_start"] for row in rows if row["form"] in ("ha", "la")] == [13, 17, 21, 0, 4, 8, 12]
