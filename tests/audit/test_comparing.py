import json
from random import Random

import pyarrow as pa
import pytest

import versestore
from versestore import VersestoreError, audit_compare, audit_cost
from versestore.audit.noise import add_noise
from versestore.store.fields import Values, by_poem, field_named
from versestore.store.results import read_lines, read_run
from versestore.store.runs import write_layer
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.features.samples import Sampling


def scores(*arguments, **options):
    return {row["layer"]: (row["same"], row["compared"]) for row in audit_compare(*arguments, **options).to_pylist()}


def test_a_tagger_is_scored_against_the_corpus_without_its_corrections(store):
    with pytest.raises(VersestoreError, match="No run or tagger 'corpus' has annotation to compare"):
        audit_compare(store)
    rows = read_run(store, [store.poem_id("orchard")], "stress")
    stress = rows["stress"].to_pylist()
    given = [stress[0] + "0", *stress[1:]]
    write_layer(store, "stress", 0, rows.set_column(2, "stress", pa.array(given)))
    versestore.correct(store, "orchard", 2, "stress", "1111111")
    assert scores(store) == {"stress": (3, 4), "stress_by_syllable": (28, 29)}
    (row,) = audit_compare(store, table="disagreements").to_pylist()
    assert (row["source_id"], row["line_no"], row["value"], row["reference"]) == ("orchard", 1, stress[0], given[0])
    assert audit_compare(store, table="errors")["error"].to_pylist() == ["1 syllable too few"]
    assert scores(store, "accentual", "stress")["stress_by_syllable"] == (27, 28)


def test_a_gold_file_is_matched_by_its_text_and_may_have_two_annotators(store, column, tmp_path):
    text = "\n".join(line.replace(",", " ,") for _, line in sorted(column("text", "orchard").items()))
    stress = [column("stress", "orchard")[1], "0", None, None]
    gold = tmp_path / "gold.jsonl"
    gold.write_text(json.dumps({"text": text, "stress": stress, "rhymes": [[[0, 2], [1, 3]], [[0, 2]]]}))
    found = scores(store, gold)
    assert (found["stress"], found["rhyme_precision"], found["rhyme_recall"]) == ((1, 2), (6, 8), (6, 6))
    gold.write_text(json.dumps({"text": text, "annotation": {"stress": stress}}))
    assert scores(store, gold, "stress")["stress"] == (1, 2)
    for record, cause in [
        ({"text": text, "stress": ["01"]}, "line 1 of .*4 lines"),
        ({"text": text, "rhymes": [[[0, 4]]]}, "0 to 3"),
        ({"stress": []}, "line 1 of .*text"),
        ({"text": "Nothing of the kind", "stress": ["10101"]}, "No text"),
    ]:
        gold.write_text(json.dumps(record))
        with pytest.raises(VersestoreError, match=cause):
            audit_compare(store, gold)


def test_a_treebank_scores_words_even_where_its_tokens_differ(store, tmp_path):
    words = [("Let", "let"), ("the", "THE"), ("heavy", "heave"), ("wagon", "wagon"), ("s", "_"), ("pass", "pass")]
    rows = ["\t".join([str(n), form, lemma, *"_" * 7]) for n, (form, lemma) in enumerate(words, 1)]
    (tmp_path / "gold.conllu").write_text("\n".join(rows) + "\n")
    assert scores(store, tmp_path / "gold.conllu") == {"lemma": (3, 5)}


def test_a_corrected_store_can_be_the_gold(store, pristine):
    versestore.correct(store, "ferry", 1, "pos", "X", token="light")
    store.close()
    found = scores(pristine / "poems.duckdb", store.path)
    assert {layer: total - same for layer, (same, total) in found.items() if same < total} == {
        "pos": 1,
        "pos_line_end": 1,
    }


@pytest.mark.parametrize("name", ["lemma", "pos", "sounds", "stress", "metre", "beats", "ending", "rhyme"])
def test_noise_makes_the_asked_share_wrong(store, name):
    def values():
        poems = [Values(field_named(store, name), poem) for poem in by_poem(lines).values()]
        return [value for poem in poems for line in poem.lines for value in poem.of_line(line["line_no"]).values()]

    ferry = read_lines(store, [store.poem_id("ferry")], ["tokens", field_named(store, name).layer.name])
    lines = [line | {"poem_id": copy} for copy in range(50) for line in ferry.to_pylist()]
    before = values()
    add_noise(field_named(store, name), lines, 0.2, Random(0))
    assert sum(a != b for a, b in zip(before, values(), strict=True)) / len(before) == pytest.approx(0.2, abs=0.02)


def test_errors_cost_accuracy_and_the_store_is_left_alone(make_store, tmp_path):
    random, words = Random(0), {"Poet A": ["rain", "stone", "gull"], "Poet B": ["wheat", "barn", "plough"]}
    poems = [
        {"author": author, "text": "\n".join(" ".join(random.choices(own, k=4)) for _ in range(4))}
        for author, own in words.items()
        for _ in range(5)
    ]
    path = make_store(*poems)
    settings = path, "lemma:6", Sampling(size=4), Draws(authors=2, samples=4, iterations=3)
    with pytest.raises(VersestoreError, match="No audit"):
        audit_cost(*settings)
    versestore.audit_sample(path, "lemma", size=10, out=tmp_path / "s.csv")
    text = (tmp_path / "s.csv").read_text(encoding="utf-8")
    (tmp_path / "s.csv").write_text(text.replace(",,,,,a", ",wrong,,,,a", 8).replace(",,,,,a", ",ok,,,,a"), "utf-8")
    versestore.audit_import(path, tmp_path / "s.csv")
    before = path.read_bytes()
    clean, noisy = audit_cost(*settings, repeats=2).to_pylist()
    assert (clean["accuracy"], noisy["layer"], noisy["error_rate"]) == (1, "lemma", pytest.approx(0.8))
    assert noisy["change"] < -0.2
    assert audit_cost(*settings, rates={"lemma": 0}, repeats=1)["change"].to_pylist() == [0, 0]
    assert path.read_bytes() == before
