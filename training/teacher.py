"""Has spaCy label verse. It was trained on modern prose, so it is shown the verse spelled and cased as prose."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
from bare_text import recipe

from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.spelling import respeller

_SENTENCE_ENDS = {".", "!", "?"}


class _Prose:
    """Rewrites tokens, with the case that each word has inside the corpus's lines."""

    def __init__(self, lines: list[list[str]], lang: str) -> None:
        self.training, self.read, self.rules = recipe(lang), words.reader(lang), respeller(lang)
        self.capitals: Counter[str] = Counter()
        for line in lines:
            for before, form in pairwise(line):
                if before[0].isalpha() or before == ",":
                    word = self.read(form)
                    self.capitals[word.modern] += 1 if form[0].isupper() else -self.training.lower_case_weight

    def words(self, form: str, around: list[str], initial: bool) -> list[str]:
        """The token, and its clitic if it has one."""
        spelling = words.plain(form).lower()
        word = self.read(spelling)
        text = self.rules.obsolete.get(word.modern, word.modern).split("/")[0] or ","
        capital = form.lstrip("'’")[:1].isupper()
        votes = self.capitals[word.modern]
        if capital and (votes > 0 or (votes == 0 and (word.lemma or "X")[0].isupper())):
            text = text.capitalize()
        clitic = self.rules.clitic.search(self.rules.words.get(spelling, spelling))
        return self.training.as_prose([text, clitic[0]] if clitic else [text], around, capital and not initial)


def label(lines: pa.Table, lang: str, pipeline: Path) -> pa.Table:
    """The lines with spaCy's `upos` and `lemmas`."""
    import spacy
    from spacy.tokens import Doc

    folder = next(pipeline.rglob("config.cfg")).parent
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
    tags = recipe(lang).teacher_tags
    labels = {key: [(tags.get(t.tag_, t.pos_), t.lemma_) for t in doc] for key, doc in zip(poems, docs, strict=True)}
    for field, name in enumerate(("upos", "lemmas")):
        column = [[labels[key][at][field] for at in line] for key, line in zip(poem_ids, places, strict=True)]
        lines = lines.append_column(name, pa.array(column, pa.list_(pa.string())))
    return lines
