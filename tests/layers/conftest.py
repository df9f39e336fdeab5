import copy
import json

import pytest

import versestore
from versestore.plugin import Column, Layer, PoemTagger, hookimpl
from versestore.plugin.registry import registry

LAYERS = [
    Layer("shout", "token", {"loud": Column("In capitals"), "letters": Column("Its length", "integer")}, "Shouts"),
    Layer(
        "stop",
        "line",
        {"stopped": Column("Whether a mark ends it", "boolean"), "sureness": Column("How sure", "number")},
        "End stops",
        confidence="sureness",
    ),
    Layer("shape", "stanza", {"shape": Column("Its kind", values=("couplet", "other"))}, "Kinds of stanza"),
    Layer("moods", "poem", {"mood": Column("The poem's mood", allows_none=True)}, "Each poem's mood"),
]
POEMS = [
    "The evening settles on the hill,\nAnd all the fields\nAre still.\n\nA boat comes home\nAcross the foam.",
    "We shut the door\nAnd talk no more",
]


class Everything(PoemTagger):
    name, requires, adapts_to, priority, isolated = "everything", ("tokens",), ("rhyme",), 1, False
    provides = tuple(layer.name for layer in LAYERS)

    def tag_poem(self, lines, context):
        stanzas = [line["stanza_no"] for line in lines]
        return [
            {
                "loud": [form.upper() for form in line["forms"]],
                "letters": [len(form) for form in line["forms"]],
                "stopped": not line["forms"][-1].isalpha(),
                "sureness": line["line_no"] / 8,
                "shape": "couplet" if stanzas.count(line["stanza_no"]) == 2 else "other",
                "mood": None if all(other["rhyme_group"] for other in lines) else "calm",
            }
            for line in lines
        ]


@pytest.fixture
def plug(monkeypatch):
    """Make these layers and taggers the only ones that are installed besides the built-in ones."""
    items, owners = registry().items, registry().owners

    def install(layers=(), taggers=()):
        class Plugin:
            @hookimpl
            def versestore_layers(self):
                return layers

            @hookimpl
            def versestore_taggers(self):
                return taggers

        monkeypatch.setattr(registry(), "items", {kind: copy.copy(found) for kind, found in items.items()})
        monkeypatch.setattr(registry(), "owners", dict(owners))
        registry().register(Plugin(), "test")

    return install


@pytest.fixture
def tagger():
    return Everything()


@pytest.fixture
def layers():
    return {layer.name: layer for layer in LAYERS}


@pytest.fixture
def store(plug, tagger, tmp_path):
    """An open store with a plugin's layer of each unit."""
    plug(LAYERS, [tagger])
    records = [json.dumps({"id": f"p{n}", "lang": "en", "text": text}) for n, text in enumerate(POEMS, 1)]
    (tmp_path / "poems.jsonl").write_text("\n".join(records))
    with versestore.Store() as opened:
        versestore.ingest(opened, [tmp_path / "poems.jsonl"])
        versestore.annotate(opened)
        yield opened


@pytest.fixture
def column(store):
    return lambda sql: [row[0] for row in store.rows(sql)]
