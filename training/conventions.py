"""Brings automatic labels into line with a treebank, and withholds those that cannot be trusted."""

from collections import Counter, defaultdict
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc
from bare_text import recipe

from versestore.plugin import WordTypes
from versestore_plugins.engines import dictionary
from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.spelling import respeller
from versestore_plugins.engines.training import Usage

_OPEN = {"NOUN", "VERB", "ADJ", "PROPN"}


def flat(lines: pa.Table, column: str) -> list[str]:
    return pc.list_flatten(lines[column]).to_pylist()


def _replaced(lines: pa.Table, column: str, values: list[str | None]) -> pa.Table:
    labels = WordTypes(lines["forms"]).per_token(pa.array(values, pa.string()))
    return lines.set_column(lines.column_names.index(column), column, labels)


def _tags_by_word(lines: pa.Table) -> dict[str, Counter[str]]:
    tags = defaultdict(Counter)
    for form, tag in zip(flat(lines, "forms"), flat(lines, "upos"), strict=True):
        tags[form.lower()][tag] += 1
    return tags


def _agreed(votes: Counter[str]) -> str | None:
    tag, count = votes.most_common(1)[0]
    return tag if count >= 0.8 * votes.total() else None


def cleaned(treebank: pa.Table, lang: str) -> pa.Table:
    """Without the rare lemmata that the dictionary speaks against: most are slips, or mend their sentence's typos."""
    read, look_up, training = words.reader(lang), dictionary.entries(lang).get, recipe(lang)
    pairs = list(zip(flat(treebank, "forms"), flat(treebank, "lemmas"), strict=True))
    counts = Counter((form.lower(), lemma) for form, lemma in pairs)

    def credible(form: str, lemma: str, tag: str) -> bool:
        word, lower = read(form), lemma.lower()
        entries = [entry.lower() for entry in (word.lemma, word.capitalised_lemma) if entry]
        attested = lower in entries or counts[form.lower(), lemma] >= 4 or lemma in (look_up(lemma), look_up(lower))
        return training.credible(form, word, lemma, tag, attested)

    tokens = zip(pairs, flat(treebank, "upos"), strict=True)
    lemmas = [lemma if lemma and credible(form, lemma, tag) else None for (form, lemma), tag in tokens]
    return _replaced(treebank, "lemmas", lemmas)


def brought_into_line(further: pa.Table, lang: str, verse: pa.Table, *leading: pa.Table | None) -> pa.Table:
    """A further treebank, by the language's own rule or else as `harmonised` does it."""
    in_verse, rule = _tags_by_word(verse), recipe(lang).further_tag
    tags = [
        rule(tag, in_verse[form.lower()])
        for form, tag in zip(flat(further, "forms"), flat(further, "upos"), strict=True)
    ]
    return _replaced(further, "upos", tags) if any(tags) else harmonised(further, lang, *leading)


def harmonised(silver: pa.Table, lang: str, treebank: pa.Table, relabelled: pa.Table | None = None) -> pa.Table:
    """`relabelled` is the start of `treebank`, labelled as `silver` was: it shows where the two differ by habit."""
    read, rules = words.reader(lang), respeller(lang)
    modern = [read(form).modern for form in flat(treebank, "forms")]
    truth = flat(treebank, "upos")
    seen, habits, lemmas = (defaultdict(Counter) for _ in range(3))
    for word, tag, lemma in zip(modern, truth, flat(treebank, "lemmas"), strict=True):
        seen[word][tag] += 1
        if lemma:
            lemmas[word, tag][lemma] += 1
    for word, tag, guess in zip(modern, truth, flat(relabelled, "upos") if relabelled else (), strict=False):
        habits[word, guess][tag] += 1

    training, look_up, in_verse = recipe(lang), dictionary.entries(lang).get, _tags_by_word(silver)
    tagged = set(zip(flat(silver, "forms"), flat(silver, "upos"), strict=True))
    verbs = Counter(read(form).lemma for form, tag in tagged if tag == "VERB")

    def tag_for(form: str, word: words.Word, tag: str | None) -> str | None:
        text = rules.obsolete.get(word.modern, word.modern).split("/")[0]
        if text in training.interjections.split():
            return "INTJ"
        if tag is None or tag in ("X", "PUNCT", "SYM", "SPACE"):
            return None
        usual = seen[text].most_common(1)[0][0] if seen[text] else None
        if habits[text, tag].total() >= 3 and not {tag, usual} <= _OPEN:
            return habits[text, tag].most_common(1)[0][0]
        if seen[text].total() >= 3 and tag not in seen[text] and not {tag, usual} <= _OPEN:
            return _agreed(seen[text]) if tag not in _OPEN and usual not in _OPEN else None
        return training.verse_tag(form, word, tag, Usage(text, seen[text], in_verse[form.lower()]))

    @cache
    def labels(form: str, guess: str | None, lemma: str | None) -> tuple[str | None, str | None]:
        word = read(form)
        tag = tag_for(form, word, guess)
        if lemmas[word.modern, tag]:
            return tag, lemmas[word.modern, tag].most_common(1)[0][0]
        if training.annotated or lemma is None:
            return tag, lemma
        if fixed := training.fixed_labels(word):
            return fixed
        if tag != guess or tag not in _OPEN - {"PROPN"} or word.modern in rules.obsolete:
            return tag, None
        return tag, training.verse_lemma(word, tag, lemma, look_up(lemma) == lemma, verbs)

    pairs = list(map(labels, flat(silver, "forms"), flat(silver, "upos"), flat(silver, "lemmas")))
    forms = WordTypes(silver["forms"])
    columns = [forms.per_token(pa.array(values, pa.string())) for values in zip(*pairs, strict=True)]
    return pa.table([silver["poem_id"], silver["forms"], *columns], ["poem_id", "forms", "upos", "lemmas"])
