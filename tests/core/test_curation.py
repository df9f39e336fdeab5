import pytest

import versestore
from versestore import VersestoreError

POEM = """Im stillen Thale steht ein Haus,
Da geht die Zeit nicht ein noch aus,
Der Müller sitzt vor seiner Thür
Und dankt dem lieben Bach dafür,
Daß er bey Tage und bey Nacht
Für ihn die ganze Arbeit macht."""
RESPELT = POEM.replace("Th", "T").replace("bey", "bei").replace("Daß", "Dass").replace(",", ";").upper()
REVISED = POEM.replace("stillen", "tiefen").replace("Müller", "Alte").replace("ganze", "schwere")
OTHER = """Der Winter kommt mit weißem Bart,
Da geht die Zeit nicht ein noch aus,
Die Wege frieren glatt und hart,
Kein Vogel singt mehr hinterm Haus,
Wir rücken an den Ofen nah
Und tun, als wär der Frühling da."""


def poems(store, columns):
    return [
        tuple(row.values())
        for row in versestore.sql(store, f"SELECT {columns} FROM poems ORDER BY poem_id").to_pylist()
    ]


def by(author, text="Ein Wort", **fields):
    return {"author": author, "text": text, **fields}


def test_reprints_are_found_through_respelling_revision_and_cuts(make_store):
    excerpt = "\n".join(POEM.split("\n")[:2] + POEM.split("\n")[-1:])
    texts = [POEM, RESPELT, REVISED, excerpt, OTHER]
    store = make_store(*(by("Poet A", text, year=1800 + n) for n, text in enumerate(texts)), lang="de", annotate=False)
    assert poems(store, "duplicate_of") == [(None,), (1,), (1,), (1,), (None,)]
    assert versestore.duplicates(store)["original"].to_pylist() == ["p1"] * 3


def test_a_russian_reprint_is_found_across_the_reform_of_1918(make_store):
    old = "Въ лѣсу бѣлѣетъ первый снѣгъ,\nИ вѣтеръ спитъ въ сѣдыхъ вѣтвяхъ;\nМой синій домъ, мой тихій брегъ"
    new = "В лесу белеет первый снег,\nИ ветер спит в седых ветвях;\nМой синий дом, мой тихий брег"
    assert poems(make_store(old, new, lang="ru", annotate=False), "duplicate_of") == [(None,), (1,)]


def test_the_copy_with_an_author_stands_for_the_group(make_store):
    store = make_store(POEM, by("Poet A", POEM), lang="de", annotate=False)
    assert poems(store, "duplicate_of") == [(2,), (None,)]
    versestore.remove_poems(store, "author IS NOT NULL")
    assert poems(store, "poem_id, is_duplicate") == [(1, False)]


def test_many_copies_all_point_to_one_and_unrelated_poems_to_none(make_store, write_corpus, tmp_path):
    store = make_store(*(by("Poet A", POEM, title=str(n)) for n in range(40)), "* * *\n1\n2", lang="de", annotate=False)
    versestore.ingest(store, [write_corpus(tmp_path / "random.jsonl", 30, lines=40)])
    assert [row[0] for row in poems(store, "duplicate_of")][:41] == [None, *[1] * 39, None]


def test_a_user_can_overrule_a_reprint(make_store):
    store = make_store(POEM, RESPELT, lang="de", annotate=False)
    for value, expected in (("false", False), ("", True)):
        versestore.edit_poems(store, "poem_id = 2", {"is_duplicate": value})
        assert poems(store, "is_duplicate") == [(False,), (expected,)]


def test_spellings_of_one_name_are_suggested(make_store):
    names = [
        "Goethe, Johann Wolfgang von",
        "Goethe, Johann Wolfgang",
        "J. W. Göthe",
        "Müller, Wilhelm",
        "Müller, Friedrich",
    ]
    records = [by(name, "Wort\n" * (9 - n)) for n, name in enumerate(names)]
    store = make_store(*records, by("Poet, A.", born=1700), by("A. Poet", born=1800), lang="de", annotate=False)
    pairs = {(row["spelling"], row["merge_into"]) for row in versestore.suggest_merges(store).to_pylist()}
    assert pairs == {(names[1], names[0]), (names[2], names[0]), (names[2], names[1])}


def test_merges_and_edits_outlast_an_ingest_and_can_be_undone(make_store):
    records = [by("Poet A", POEM), by("A., Poet", OTHER, title="Alt")]
    store = make_store(*records, lang="de", annotate=False)
    assert versestore.merge_authors(store, "Poet A", ["A., Poet"])["poems"].to_pylist() == [2]
    versestore.edit_poems(store, "source_id = 'p2'", {"title": "It's new", "year": 1801})
    make_store(records[0], {**records[1], "text": OTHER + "\nNoch eins"}, by("A., Poet"), lang="de", annotate=False)
    assert poems(store, "author, title, year")[1:] == [("Poet A", "It's new", 1801), ("Poet A", None, None)]
    versestore.unmerge_author(store, "A., Poet")
    versestore.edit_poems(store, "poem_id = 1", {"author": ""})
    assert poems(store, "author") == [(None,), ("A., Poet",), ("A., Poet",)]


def test_a_bad_edit_changes_nothing(make_store):
    store = make_store(by("Poet A"), lang="de", annotate=False)
    with pytest.raises(VersestoreError, match="year must be a year"):
        versestore.edit_poems(store, "true", {"title": "New", "year": "soon"})
    with pytest.raises(VersestoreError, match="Did you mean 'Poet A'"):
        versestore.merge_authors(store, "Poet B", ["Poet a"])
    assert poems(store, "author, title") == [("Poet A", None)]


def test_removal_leaves_no_row_behind(make_store):
    store = make_store("The evening settles on the hill", "We shut the door")
    assert versestore.remove_poems(store, "poem_id = 1", dry_run=True).num_rows == 1
    assert len(poems(store, "poem_id")) == 2
    versestore.remove_poems(store, "poem_id = 1")
    for view in ("poems", "lines", "tokens", "sources", "_layer_rhyme"):
        assert versestore.sql(store, f"SELECT DISTINCT poem_id FROM {view}")["poem_id"].to_pylist() == [2]
