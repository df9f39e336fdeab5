import os
import time

import pandas
import pyarrow as pa
import pytest

import versestore
from versestore import VersestoreError
from versestore.annotation.pipeline.chain import default_taggers
from versestore.plugin import PoemTagger, Tagger
from versestore.store.results import CORPUS_RUN
from versestore.store.runs import write_layer

COUPLET = "The evening settles on the hill\nAnd all the noisy fields are still"
OTHERS = ["A boat comes home across the bay\nAnd brings the last of all the day", "We shut the door\nAnd talk no more"]


def column(store, sql):
    return versestore.sql(store, sql).column(0).to_pylist()


def shouting(**attributes):
    """A lemmatiser that works in this process, and notes the poems that it is given."""

    class Shouting(PoemTagger):
        name, requires, provides, isolated, options = "shouting", ("tokens",), ("lemma",), False, ("suffix",)

        def tag_poem(self, lines, context):
            self.seen.append(lines[0]["poem_id"])
            suffix = context.settings.get("suffix", "") + (context.state or b"").decode()
            return [{"lemmas": [form.upper() + suffix for form in line["forms"]]} for line in lines]

        def fit(self, lines, context):
            return str(lines.num_rows).encode()

    tagger = Shouting()
    vars(tagger).update(seen=[], **attributes)
    return tagger


def first_lemmas(store):
    return column(store, "SELECT lemma FROM tokens WHERE line_no = 1 AND token_no = 1 ORDER BY poem_id")


def give_corpus_layer(store, layer, **columns):
    with versestore.open_store(store, write=True) as opened:
        write_layer(opened, layer, CORPUS_RUN, pa.table({"poem_id": [1, 1], "line_no": [1, 2], **columns}))


def test_every_layer_is_filled_once(make_store):
    store = make_store(COUPLET)
    assert set(column(store, "SELECT layer FROM sources")) == set(default_taggers("en")) >= {"tokens", "rhyme"}
    assert versestore.show(store, "p1").select(["metre", "rhyme"]).to_pylist() == [{"metre": "I4", "rhyme": "A"}] * 2
    assert column(store, "SELECT scheme FROM stanzas") == ["AA"]
    assert versestore.annotate(store).num_rows == 0


def test_a_choice_is_kept_for_new_poems_which_alone_are_tagged(make_store, install):
    install(tagger := shouting())
    store = make_store(COUPLET, OTHERS[0])
    versestore.annotate(store, taggers=["shouting"])
    make_store(COUPLET, *OTHERS)
    assert tagger.seen == [1, 2, 3]
    assert first_lemmas(store) == ["THE", "A", "WE"]


def test_going_back_to_an_earlier_run_is_free(make_store, install):
    install(tagger := shouting())
    store = make_store(COUPLET)
    for choice, lemma in [("shouting", "THE"), ("default", "the"), ("shouting", "THE")]:
        versestore.annotate(store, taggers=[choice])
        assert first_lemmas(store) == [lemma]
    assert tagger.seen == [1]


def test_a_new_version_or_setting_tags_again(make_store, install):
    install(tagger := shouting(priority=99))
    store = make_store(COUPLET)
    tagger.version = "2"
    assert versestore.annotate(store)["tagger"].to_pylist() == ["shouting"]
    versestore.annotate(store, settings={"shouting.suffix": "!"})
    assert first_lemmas(store) == ["THE!"]


def test_choices_can_apply_to_one_corpus(make_store, install, write_corpus, tmp_path):
    install(shouting())
    store = make_store(COUPLET)
    versestore.ingest(store, [write_corpus(tmp_path / "other.jsonl", 1)])
    versestore.annotate(store, taggers=["shouting"], corpus="other")
    assert [lemma.isupper() for lemma in first_lemmas(store)] == [False, True]


def test_a_learner_is_fitted_again_only_when_the_corpus_has_doubled(make_store, install):
    install(shouting(priority=99, learns=True))
    assert first_lemmas(make_store(COUPLET, OTHERS[0])) == ["THE4", "A4"]
    assert first_lemmas(make_store(COUPLET, *OTHERS)) == ["THE4", "A4", "WE4"]
    assert first_lemmas(make_store(COUPLET, *OTHERS, "One\nTwo")) == ["THE8", "A8", "WE8", "ONE8"]


@pytest.mark.parametrize(("fault", "jobs"), [(lambda: 1 / 0, 1), (lambda: os._exit(11), 2)], ids=["raises", "crashes"])
def test_a_learner_sees_stored_and_new_poems_but_none_on_which_an_earlier_tagger_fails(
    make_store, install, fault, jobs
):
    class Splitting(Tagger):
        name, provides, priority, isolated = "splitting", ("tokens",), 99, False

        def tag(self, lines, context):
            forms = [text.split() for text in lines["text"].to_pylist()]
            return fault() if any("boat" in line for line in forms) else pa.table({"forms": forms})

    store = make_store(COUPLET, *OTHERS, annotate=False)
    give_corpus_layer(store, "tokens", forms=[line.split() for line in COUPLET.splitlines()])
    versestore.plugin.registry.registry().items["tagger"].clear()
    install(Splitting(), shouting(priority=99, learns=True))
    versestore.annotate(store, jobs=jobs)
    assert first_lemmas(store) == ["THE4", "WE4"]
    assert column(store, "SELECT source_id FROM failures") == ["p2"]


def test_a_fit_that_fails_leaves_the_other_layers_to_be_made(make_store, install):
    install(shouting(priority=99, learns=True, fit=lambda lines, context: 1 / 0))
    store = make_store(COUPLET)
    (message,) = column(store, "SELECT message FROM failures")
    assert message.endswith("while learning from the corpus")
    assert set(column(store, "SELECT layer FROM sources")) == set(default_taggers("en")) - {"lemma"}


def test_a_corpus_s_annotation_stands_until_taggers_are_preferred(make_store):
    store = make_store(COUPLET, annotate=False)
    give_corpus_layer(store, "stress", stress=["11111111", "00000001"])
    for prefer, stress in [(None, "11111111"), ("taggers", "01010001"), ("corpus", "11111111")]:
        versestore.annotate(store, prefer=prefer)
        assert column(store, "SELECT stress[:4] FROM lines WHERE line_no = 1") == [stress[:4]]
        assert column(store, "SELECT count(*) FROM sources WHERE NOT stale") == [len(default_taggers("en"))]


def test_a_tagger_fills_only_the_lines_that_a_corpus_left_out(make_store):
    store = make_store(COUPLET, annotate=False)
    give_corpus_layer(store, "stress", stress=["11111111", None])
    versestore.annotate(store)
    assert column(store, "SELECT stress FROM lines ORDER BY line_no") == ["11111111", "01010101"]
    assert versestore.annotate(store).num_rows == 0
    versestore.annotate(store, prefer="taggers")
    assert "11111111" not in column(store, "SELECT stress FROM lines")


def test_new_tokens_renew_every_layer_that_counts_them(make_store, install):
    class Whole(Tagger):
        name, provides, isolated = "whole", ("tokens",), False

        def tag(self, lines, context):
            return pa.table({"forms": [[text] for text in lines["text"].to_pylist()]})

    install(Whole())
    store = make_store(COUPLET)
    versestore.annotate(store, taggers=["whole"])
    assert column(store, "SELECT len(lemmas) FROM layer_lemma") == [1, 1]
    assert column(store, "SELECT count(*) FROM sources WHERE NOT stale") == [len(default_taggers("en"))]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"taggers": ["nonesuch"]}, "no tagger 'nonesuch'"),
        ({"taggers": ["shouting"]}, "requires the layer sounds"),
        ({"settings": {"shouting.colour": "red"}}, "no option 'colour'"),
        ({"prefer": "me"}, "'corpus' or 'taggers'"),
        ({"corpus": "elsewhere", "prefer": "corpus"}, "no corpus 'elsewhere'"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(make_store, install, monkeypatch, request_, message):
    install(shouting(requires=("tokens", "sounds")))
    monkeypatch.delitem(versestore.plugin.registry.registry().items["tagger"], "espeak")
    store = make_store(COUPLET, annotate=False)
    with pytest.raises(VersestoreError, match=message):
        versestore.annotate(store, **request_)
    assert column(store, "SELECT count(*) FROM _results UNION ALL SELECT count(*) FROM _choices") == [0, 0]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raises", "raised ZeroDivisionError"),
        ("exits", "raised SystemExit"),
        ("drops a row", "rows for"),
        ("drops a token", "misaligned lemmas"),
        ("crashes", "crashed"),
        ("hangs", "no answer"),
    ],
)
def test_a_faulty_tagger_fails_only_the_poem_at_fault(make_store, install, fault, message):
    class Faulty(Tagger):
        name, requires, provides, priority = "faulty", ("tokens",), ("lemma",), 99
        isolated = fault in ("crashes", "hangs")

        def tag(self, lines, context):
            assert pandas  # so a worker loads it before the task's time runs
            lemmas = lines["forms"].to_pylist()
            if any("boat" in forms for forms in lemmas):
                {
                    "raises": lambda: 1 / 0,
                    "exits": lambda: exit(3),
                    "drops a row": lemmas.pop,
                    "drops a token": lemmas[0].pop,
                    "crashes": lambda: os._exit(11),
                    "hangs": lambda: time.sleep(600),
                }[fault]()
            return pa.table({"lemmas": lemmas})

    store = make_store(COUPLET, *OTHERS)
    install(tagger := Faulty())
    done = versestore.annotate(store, timeout=1.5 if fault == "hangs" else 60)
    assert done["failed"].to_pylist() == [1]
    ((poem, cause),) = [
        tuple(row.values()) for row in versestore.sql(store, "SELECT source_id, message FROM failures").to_pylist()
    ]
    assert poem == "p2" and message in cause
    assert first_lemmas(store) == ["The", "a", "We"]

    tagger.isolated, tagger.tag = False, lambda lines, context: pa.table({"lemmas": lines["forms"]})
    assert versestore.annotate(store).select(["poems", "failed"]).to_pylist() == [{"poems": 1, "failed": 0}]
    assert first_lemmas(store) == ["The", "A", "We"]


def test_workers_and_small_batches_give_the_same_store(tmp_path, write_corpus, contents, monkeypatch):
    source = write_corpus(tmp_path / "poems.jsonl", 40)
    for name, jobs in (("here", 1), ("there", 2)):
        versestore.ingest(tmp_path / f"{name}.duckdb", [source])
        versestore.annotate(tmp_path / f"{name}.duckdb", jobs=jobs)
        monkeypatch.setattr("versestore.annotation.pipeline.tagging.BATCH_LINES", 100)
    assert contents(tmp_path / "here.duckdb") == contents(tmp_path / "there.duckdb")


@pytest.mark.parametrize("name", ["tokeniser", "espeak", "linear", "rhyme"])
def test_the_built_in_taggers_conform(name):
    assert versestore.check_tagger(name, "en")["problem"].to_pylist() == [""] * 6


def test_the_conformance_check_notices_a_tagger_that_looks_at_its_batch():
    class Counting(Tagger):
        name, provides = "counting", ("rhyme",)

        def tag(self, lines, context):
            return pa.table({"rhyme_group": range(lines.num_rows)})

    failed = [row["check"] for row in versestore.check_tagger(Counting()).to_pylist() if not row["passed"]]
    assert failed == ["treats each poem on its own"]
