"""Brings automatic labels into line with a treebank, and withholds those that cannot be trusted."""

import re
from collections import Counter, defaultdict
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc
from silver_lemmas import likeliest, suits

from versestore.plugin import WordTypes
from versestore_plugins.engines.morphology import dictionary, words
from versestore_plugins.engines.spelling import respeller

_POSSESSIVE = re.compile("(eue?r|unse?r)e[mnrs]?")
_OPEN = {"NOUN", "VERB", "ADJ", "PROPN"}
# Prose has too few of these to teach them.
_INTERJECTIONS = {"de": "o oh ach ah ha ei ha juchhe halleluja", "es": "oh ay ah ea", "en": "o oh ah alas lo ha fie"}


def flat(lines: pa.Table, column: str) -> list[str]:
    return pc.list_flatten(lines[column]).to_pylist()


def _tags(lines: pa.Table) -> list[str]:
    if "xpos" not in lines.column_names:
        return flat(lines, "upos")
    # German adjectives stay adjectives where they are used as adverbs.
    return ["ADJ" if x == "ADJD" else u for u, x in zip(flat(lines, "upos"), flat(lines, "xpos"), strict=True)]


def _agreed(votes: Counter[str]) -> str | None:
    tag, count = votes.most_common(1)[0]
    return tag if count >= 0.8 * votes.total() else None


def cleaned(treebank: pa.Table, lang: str) -> pa.Table:
    """Without the rare lemmata that the dictionary speaks against: most are slips, or mend their sentence's typos."""
    read, look_up = words.reader(lang), dictionary.entries(lang).get
    pairs = list(zip(flat(treebank, "forms"), flat(treebank, "lemmas"), strict=True))
    counts = Counter((form.lower(), lemma) for form, lemma in pairs)

    def credible(form: str, lemma: str, tag: str) -> bool:
        word, lower = read(form), lemma.lower()
        entries = [entry.lower() for entry in (word.lemma, word.capitalised_lemma) if entry]
        if lang in ("de", "es") and not suits(lemma, word.modern, tag, lang):
            return False
        if lang == "cs" or lower in entries or counts[form.lower(), lemma] >= 4:
            return True
        if lang == "en":
            return form.lower().startswith(lower.removesuffix("e"))
        return not entries or lemma in (look_up(lemma), look_up(lower))

    tokens = zip(pairs, flat(treebank, "upos"), strict=True)
    lemmas = [lemma if lemma and credible(form, lemma, tag) else None for (form, lemma), tag in tokens]
    return treebank.set_column(3, "lemmas", WordTypes(treebank["forms"]).per_token(pa.array(lemmas, pa.string())))


def with_adjectives(treebank: pa.Table, verse: pa.Table) -> pa.Table:
    """German PUD calls an adjective that is used as an adverb ADV, where GSD calls it ADJ."""
    tags = Counter(zip(map(str.lower, flat(verse, "forms")), flat(verse, "upos"), strict=True))
    mended = [
        "ADJ" if tag == "ADV" and tags[form.lower(), "ADJ"] > tags[form.lower(), "ADV"] else tag
        for form, tag in zip(flat(treebank, "forms"), flat(treebank, "upos"), strict=True)
    ]
    return treebank.set_column(2, "upos", WordTypes(treebank["forms"]).per_token(pa.array(mended, pa.string())))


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
    for word, tag, guess in zip(modern, truth, _tags(relabelled) if relabelled else (), strict=False):
        habits[word, guess][tag] += 1

    guesses: dict[str, Counter[str]] = defaultdict(Counter)
    for form, guess in zip(flat(silver, "forms"), _tags(silver), strict=True) if lang == "es" else ():
        guesses[form.lower()][guess] += 1

    tagged = set(zip(flat(silver, "forms"), _tags(silver), strict=True))
    verbs = Counter(read(form).lemma for form, tag in tagged if tag == "VERB" and lang != "cs")

    def tag_for(form: str, word: words.Word, tag: str | None) -> str | None:
        text = rules.obsolete.get(word.modern, word.modern).split("/")[0]
        if text in _INTERJECTIONS.get(lang, "").split():
            return "INTJ"
        if tag is None or tag in ("X", "PUNCT", "SYM", "SPACE"):
            return None
        usual = seen[text].most_common(1)[0][0] if seen[text] else None
        if habits[text, tag].total() >= 3 and not {tag, usual} <= _OPEN:
            return habits[text, tag].most_common(1)[0][0]
        if seen[text].total() >= 3 and tag not in seen[text] and not {tag, usual} <= _OPEN:
            return _agreed(seen[text]) if tag not in _OPEN and usual not in _OPEN else None
        if tag == "PROPN" and lang != "cs" and (form.islower() or (word.lemma or "X").islower()):
            return None
        if lang == "de" and tag == "NOUN" and form.islower() and not word.capitalised_lemma:
            return None
        if lang == "es" and tag == "ADJ" and text.rstrip("s").endswith(("ado", "ada", "ido", "ida")):
            return _agreed(seen[text]) if seen[text] else None
        if lang == "es" and tag in ("NOUN", "ADJ") and tag not in seen[text]:
            # Verse puts adjectives before nouns, and verbs last, where spaCy takes one for the other.
            only_verb = (word.lemma or "").endswith(("ar", "er", "ir")) and not text.startswith(word.lemma or "")
            votes = guesses[form.lower()]
            if (only_verb and tag == "ADJ") or votes[tag] < 0.3 * votes.total() or seen[text].total() >= 2:
                return None
        return tag

    @cache
    def labels(form: str, guess: str | None, lemma: str | None) -> tuple[str | None, str | None]:
        word = read(form)
        tag = tag_for(form, word, guess)
        if lemmas[word.modern, tag]:
            return tag, lemmas[word.modern, tag].most_common(1)[0][0]
        if lang == "cs" or lemma is None:
            return tag, lemma
        if lang == "de" and (possessive := _POSSESSIVE.fullmatch(word.modern)):
            return "DET", "euer" if possessive[1].startswith("e") else "unser"
        if tag != guess or tag not in _OPEN - {"PROPN"} or word.modern in rules.obsolete:
            return tag, None
        return tag, likeliest(word, tag, lemma, lang, verbs)

    pairs = list(map(labels, flat(silver, "forms"), _tags(silver), flat(silver, "lemmas")))
    forms = WordTypes(silver["forms"])
    columns = [forms.per_token(pa.array(values, pa.string())) for values in zip(*pairs, strict=True)]
    return pa.table([silver["poem_id"], silver["forms"], *columns], ["poem_id", "forms", "upos", "lemmas"])
