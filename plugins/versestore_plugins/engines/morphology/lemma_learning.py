"""Learns the tables of a lemmatiser by counting."""

from collections import Counter, defaultdict
from copy import deepcopy
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from versestore_plugins.engines.hashing import digest
from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.morphology.lemmas import Lemmatiser, Rule, as_tagged
from versestore_plugins.engines.morphology.words import Word

_RULES_AN_ENDING = 3
_LEAST_PREFIX_SHARE = 0.004

Example = tuple[Word, str, str]


def _examples(lines: pa.Table, lang: str) -> list[Example]:
    """Each word and tag, with its commonest lemma."""
    columns = ["forms", "upos", "lemmas"]
    tokens = pa.table({name: pc.list_flatten(lines[name]) for name in columns}).drop_null()
    counts = tokens.group_by(columns, use_threads=False).aggregate([([], "count_all")]).to_pydict()
    read = words.reader(lang)
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    word_of = {}
    for form, tag, lemma, count in zip(*(counts[name] for name in [*columns, "count_all"]), strict=True):
        spelling, lemma = words.plain(form).lower(), words.plain(lemma)
        if lemma and len(spelling) <= words.LONGEST_WORD and not words.is_punctuation(spelling):
            word = as_tagged(spelling, read(form), tag, lang)
            word_of[word.modern, tag] = word
            votes[word.modern, tag][lemma] += count
    return [(word_of[modern, tag], tag, lemmas.most_common(1)[0][0]) for (modern, tag), lemmas in votes.items()]


def _prefixes(examples: list[Example]) -> list[str]:
    counts = Counter(
        word.modern[:start]
        for word, _, lemma in examples
        if 2 <= (start := word.modern.find(lemma[:3].lower())) <= 3 and len(lemma) > 3
    )
    common = [prefix for prefix, count in counts.items() if count > max(5, _LEAST_PREFIX_SHARE * len(examples))]
    return sorted(common, key=lambda prefix: (-len(prefix), prefix))


def _rule(word: str, lemma: str, prefixes: list[str]) -> Rule:
    fronts = [0, *(len(prefix) for prefix in prefixes if word.startswith(prefix))]
    front = min(fronts, key=lambda front: len(words.change(word[front:], lemma)[1]))
    lost, gained = words.change(word[front:], lemma)
    return front, len(lost), gained


def learn_lemmas(lines: pa.Table, base: Lemmatiser) -> Lemmatiser:
    """What `base` knows, with the lines' lemmata on top. Its endings and its trust are only added to."""
    learnt, examples = deepcopy(base), _examples(lines, base.lang)
    if not base.endings:
        learnt.prefixes = _prefixes(examples)
        capitals: Counter[str] = Counter()
        for _, tag, lemma in examples:
            capitals[tag] += 1 if lemma[0].isupper() else -1
        learnt.capitalised = sorted({"PROPN", *(["NOUN"] if capitals["NOUN"] > 0 else [])})
    numbers = {rule: number for number, rule in enumerate(learnt.rules)}

    endings: dict[int, Counter[Rule]] = defaultdict(Counter)
    shorter: dict[int, int] = {}
    verdicts: dict[int, list[bool]] = defaultdict(list)
    for word, tag, lemma in examples:
        lemma = lemma.lower()
        learnt.known.add(digest(f"{tag} {lemma}"))
        rule = _rule(word.modern, lemma, learnt.prefixes)
        keys = [key for length, key in learnt.ending_keys(word.modern, tag) if length >= rule[1]]
        shorter.update(pairwise(keys))
        for key in keys:
            endings[key][rule] += 1
        if entry := learnt.entry(word, tag):
            for key in learnt.entry_kinds(word.modern, entry, tag):
                verdicts[key].append(entry == lemma)
    common = {key: [rule for rule, n in rules.most_common(_RULES_AN_ENDING) if n > 1] for key, rules in endings.items()}
    for key, rules in common.items():
        # An ending that says the same as the one a letter shorter need not be kept.
        if rules and (key not in shorter or rules != common[shorter[key]][: len(rules)]):
            learnt.endings.setdefault(key, tuple(numbers.setdefault(rule, len(numbers)) for rule in rules))
    for key, right in verdicts.items():
        if len(right) > 2:
            learnt.trusted.setdefault(key, int(sum(right) >= 0.75 * len(right)))
    learnt.rules = list(numbers)

    for word, tag, lemma in examples:
        key = digest(f"{tag} {word.modern}")
        if tag in learnt.capitalised or len(lemma) > 1:
            lemma = lemma.lower()
        if learnt.regular(word, tag) == lemma:
            learnt.exceptions.pop(key, None)
        else:
            learnt.exceptions[key] = numbers.setdefault(_rule(word.modern, lemma, learnt.prefixes), len(numbers))
    learnt.rules = list(numbers)
    return learnt
