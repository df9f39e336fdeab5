"""Turns the Corpus of Czech Verse's annotation into that of Universal Dependencies."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import pyarrow as pa
from teacher import tokenised

from versestore_plugins.engines.morphology import words
from versestore_plugins.lang.cs.tags import pdt_to_upos

_LEMMAS = {"my": "já", "vy": "ty", "ona": "on", "ono": "on", "oni": "on", "náš": "můj", "váš": "tvůj"}
_LEMMAS |= {"její": "jeho", "jejich": "jeho"}


@cache
def _labels(form: str, tag: str, lemma: str) -> tuple[str | None, str | None]:
    if tag.startswith("X"):  # The corpus's tagger did not know the word.
        return None, None
    if tag.startswith("Vs"):  # A passive participle is an adjective: dán and dána belong to daný.
        stem = form.removeprefix("ne") if tag[10] == "N" else form
        return "ADJ", re.sub("án$", "an", stem.rstrip("aoiy")) + "ý"
    if tag.startswith("P4") and lemma in ("co", "kdo"):
        return "PRON", lemma
    return pdt_to_upos(tag, lemma), _LEMMAS.get(lemma, lemma)


@cache
def _bare(form: str) -> str:
    return words.plain(form).lower().strip("'").split("-")[0]


def labelled(poems: Iterable[list[dict[str, Any]]]) -> pa.Table:
    """The poems in this project's tokens. Every fourth runs on as one line, as verse does when quoted in prose."""
    texts, annotation = [], []
    for number, poem in enumerate(poems):
        lines = [poem] if number % 4 == 0 else [[line] for line in poem]
        texts.append([" ".join(line["text"] for line in joined) for joined in lines])
        for joined in lines:
            listed = [word for line in joined for word in line["words"]]
            annotation.append([(_bare(w["token"]), _labels(w["token_lc"], w["morph"], w["lemma"])) for w in listed])
    table = tokenised(texts, "cs")
    rows = []
    for forms, theirs in zip(table["forms"].to_pylist(), annotation, strict=True):
        row, position = [], 0
        for form in map(_bare, forms):
            near = range(position, min(position + 3, len(theirs)))
            found = next((at for at in near if theirs[at][0] == form), None)
            row.append((None, None) if found is None else theirs[found][1])
            position = position if found is None else found + 1
        rows.append(row)
    for field, name in enumerate(("upos", "lemmas")):
        table = table.append_column(name, pa.array([[labels[field] for labels in row] for row in rows]))
    return table
