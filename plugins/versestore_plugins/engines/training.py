"""What the scripts in `training/` need to be told about a language."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from versestore_plugins.engines.morphology.words import Word


@dataclass
class Usage:
    """The tags of one word of verse."""

    text: str
    """Its present spelling, or a present word that behaves alike."""
    in_treebank: Counter[str]
    in_verse: Counter[str]


@dataclass(frozen=True)
class Training:
    """`RULES` of a language's `training.py`. Subclass it to change a method."""

    annotated: bool = False
    """Whether its corpus has stress, metre, rhyme, tags and lemmata to learn from. Otherwise only the text is read."""
    most_lines: int = 500_000
    context_epochs: int = 1
    """How often `accentual` goes over the lines to learn its beats and licences."""
    rounds: int = 1
    """How often it scans the poems anew, with what it has learnt, to get better labels."""
    runs: int = 1
    """How many models it trains, on the poems in different orders, to take their mean."""
    stress_hints: Mapping[str, float] = field(default_factory=dict)
    """By part of speech, what a monosyllable gains in log odds of a beat while the poems are labelled.

    Bare verse cannot tell "Full of the sea" from a plain iamb, since it has both words in both positions.
    """
    regular_share: float = 0.85
    """The share of a poem's word stresses that must alternate, for it to teach `word_stress`."""
    stress_penalty: float = 1.0
    elides_freely: bool = False
    ends_on_stress: bool = False
    """Whether a line's last beat is always a word's main stress."""
    treebanks: tuple[str, ...] = ()
    """Names of CoNLL-U files, whose conventions are followed."""
    further_treebanks: tuple[str, ...] = ()
    """Those that are brought into line with them."""
    teacher_lines: int = 70_000
    """How many lines of verse a spaCy pipeline labels."""
    teacher_tags: Mapping[str, str] = field(default_factory=dict)
    """The pipeline's native tags whose UPOS the treebanks have otherwise."""
    interjections: str = ""
    """Prose has too few of these to teach them."""
    lower_case_weight: int = 4
    """How many capitals inside a line it takes to outweigh one use in lower case."""

    def keeps_first_stress(self, word: str, frequency: Counter[str]) -> bool:
        """Whether a long word's first syllable is the strongest, although verse puts the beat on the second."""
        return False

    def corpus_labels(self, form: str, upos: str, xpos: str, lemma: str) -> tuple[str | None, str | None]:
        """The tag and lemma to teach for those of an annotated corpus."""
        return upos, lemma

    def as_prose(self, words: list[str], line: list[str], capital_inside: bool) -> list[str]:
        """A respelled token and its clitic, as the pipeline should see them."""
        return words

    def credible(self, form: str, word: Word, lemma: str, tag: str, attested: bool) -> bool:
        """Whether to teach a treebank's lemma. It is `attested` if it is frequent there, or the dictionary's."""
        return True

    def further_tag(self, tag: str, in_verse: Counter[str]) -> str | None:
        """The tag to teach for that of a further treebank; None to treat it as the verse's are."""
        return None

    def verse_tag(self, form: str, word: Word, tag: str, usage: Usage) -> str | None:
        """The tag to teach for one given to verse, if any."""
        return None if tag == "PROPN" and (form.islower() or (word.lemma or "X").islower()) else tag

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: Counter[str]) -> str | None:
        """The lemma to teach for a noun, verb or adjective. The pipeline often invents stems.

        `listed` says whether the dictionary has its `guess`, and `verbs` counts the lemmata of the corpus's verbs.
        """
        return guess if listed else None

    def fixed_labels(self, word: Word) -> tuple[str, str] | None:
        """The tag and lemma of a word that the pipeline always gets wrong."""
        return None


@dataclass(frozen=True)
class InflectedTraining(Training):
    """For a language whose verbs have infinitives of their own, by which a lemma can be checked."""

    infinitive_endings: tuple[str, ...] = ()

    def infinitives(self, form: str) -> list[str]:
        """Those that the form could regularly come from."""
        return []

    def suits(self, lemma: str, form: str, tag: str) -> bool:
        """Whether a lemma has the shape that its tag calls for."""
        infinitive = lemma.endswith(self.infinitive_endings)
        if tag == "VERB":
            return infinitive and lemma.islower()
        return tag not in ("NOUN", "ADJ") or not infinitive or form.startswith(lemma.lower())

    def credible(self, form: str, word: Word, lemma: str, tag: str, attested: bool) -> bool:
        unlisted = not (word.lemma or word.capitalised_lemma)
        return (attested or unlisted) and self.suits(lemma, word.modern, tag)

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: Counter[str]) -> str | None:
        form, candidates = word.modern, [word.lemma]
        if tag == "VERB":
            candidates += [v for v in sorted(self.infinitives(form), key=lambda v: -verbs[v]) if verbs[v]]
        candidates += [guess] * (listed and form.startswith(guess.lower()[:-2]))
        return next((lemma for lemma in candidates if lemma and self.suits(lemma, form, tag)), None)
