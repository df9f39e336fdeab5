"""Has spaCy label verse. It was trained on modern prose, so it is shown the verse spelled and cased as prose."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import spacy
from spacy.tokens import Doc

from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.spelling import respeller
from versestore_plugins.engines.tokens import split_lines

PIPELINES = {"de": "de_core_news_sm", "es": "es_core_news_md", "en": "en_core_web_sm"}
_SENTENCE_ENDS = {".", "!", "?"}


def tokenised(poems: list[list[str]], lang: str) -> pa.Table:
    lengths = [len(poem) for poem in poems]
    forms = split_lines([line for poem in poems for line in poem], lang, np.cumsum([0, *lengths]))
    return pa.table({"poem_id": np.repeat(np.arange(len(poems)), lengths), "forms": forms})


class _Prose:
    """Rewrites tokens, with the case that each word has inside the corpus's lines."""

    def __init__(self, lines: list[list[str]], lang: str) -> None:
        self.lang, self.read, self.rules = lang, words.reader(lang), respeller(lang)
        self.capitals: Counter[str] = Counter()
        for line in lines:
            for before, form in pairwise(line):
                if before[0].isalpha() or before == ",":
                    word = self.read(form)
                    self.capitals[word.modern] += 1 if form[0].isupper() else -1 if lang == "de" else -4

    def words(self, form: str, around: list[str], initial: bool) -> list[str]:
        """The token, and its clitic if it has one."""
        spelling = words.plain(form).lower()
        word = self.read(spelling)
        text = self.rules.obsolete.get(word.modern, word.modern).split("/")[0] or ","
        if self.lang == "en" and text == "art" and "thou" in around:
            text = "are"
        if form.lstrip("'’")[:1].isupper() or text == "i":
            votes = self.capitals[word.modern]
            stays = votes > 0 or (votes == 0 and (word.lemma or "X")[0].isupper()) or (text, self.lang) == ("i", "en")
            if stays or (self.lang == "de" and not initial and text not in ("du", "dich", "dir")):
                text = text.capitalize()
        clitic = self.rules.clitic.search(self.rules.words.get(spelling, spelling))
        extra = [{"de": "es"}.get(self.lang, clitic.group().replace("'nt", "n't"))] if clitic else []
        return [text, *extra]


def label(lines: pa.Table, lang: str, models: Path) -> pa.Table:
    """The lines with spaCy's `upos`, `xpos` and `lemmas`."""
    folder = next((models / PIPELINES[lang]).rglob("config.cfg")).parent
    nlp = spacy.load(folder, exclude=["parser", "ner", "senter"])
    forms, poem_ids = lines["forms"].to_pylist(), lines["poem_id"].to_pylist()
    prose = _Prose(forms, lang)
    poems: dict[int, list[str]] = {}
    places = []
    for poem_id, line in zip(poem_ids, forms, strict=True):
        poem, around = poems.setdefault(poem_id, []), [form.lower() for form in line]
        places.append([])
        for number, form in enumerate(line):
            places[-1].append(len(poem))
            initial = number == 0 or not (line[number - 1][0].isalpha() or line[number - 1] in ",/")
            text, *clitic = prose.words(form, around, initial)
            opens = not poem or poem[-1] in _SENTENCE_ENDS
            poem += [text.capitalize() if opens and form[0].isupper() else text, *clitic]
    docs = nlp.pipe((Doc(nlp.vocab, poem) for poem in poems.values()), batch_size=16)
    labels = {key: [(t.pos_, t.tag_, t.lemma_) for t in doc] for key, doc in zip(poems, docs, strict=True)}
    for field, name in enumerate(("upos", "xpos", "lemmas")):
        column = [[labels[key][at][field] for at in line] for key, line in zip(poem_ids, places, strict=True)]
        lines = lines.append_column(name, pa.array(column, pa.list_(pa.string())))
    return lines
