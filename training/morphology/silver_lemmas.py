"""Chooses the lemma to teach for a word of verse. spaCy knows a noun from a verb, but it often invents stems."""

import re
from collections import Counter

from versestore_plugins.engines.morphology import dictionary
from versestore_plugins.engines.morphology.words import Word

_INFINITIVES = {"de": ("en", "rn", "ln", "tun", "sein"), "es": ("ar", "er", "ir", "ír")}


def suits(lemma: str, form: str, tag: str, lang: str) -> bool:
    """Whether a German or Spanish lemma has the shape that its tag calls for."""
    if tag not in ("NOUN", "VERB", "ADJ"):
        return True
    if lang == "de" and tag == "NOUN":
        return lemma[0].isupper()
    infinitive = lemma.endswith(_INFINITIVES[lang])
    return infinitive and lemma.islower() if tag == "VERB" else not infinitive or form.startswith(lemma.lower())


def _infinitives(form: str, lang: str) -> list[str]:
    """Those that the form could regularly come from."""
    if lang == "de":
        return [form, form + "n", re.sub("e?t?$", "en", form, count=1)]
    stem = re.sub("([ai]d)?[aeo][sn]?$", "", form, count=1)
    stems = [stem, re.sub("ue(?=[^aeiou]+$)", "o", stem), re.sub("ie(?=[^aeiou]+$)", "e", stem)]
    return [stem + ending for stem in stems for ending in _INFINITIVES[lang]]


def likeliest(word: Word, tag: str, guess: str, lang: str, verbs: Counter[str]) -> str | None:
    """`guess` is spaCy's lemma, and `verbs` counts the dictionary's lemmata of the corpus's verbs."""
    look_up, form = dictionary.entries(lang).get, word.modern
    guesses = [guess] if look_up(guess) == guess else []
    if lang == "en":
        if tag == "NOUN" and form.endswith("s") and guess in (form, form[:-1]):
            return "leaf" if form == "leaves" else word.lemma
        return next(iter(guesses), None)
    candidates = [word.capitalised_lemma if lang == "de" and tag == "NOUN" else word.lemma]
    if tag == "VERB":
        candidates += sorted(filter(verbs.get, _infinitives(form, lang)), key=verbs.__getitem__, reverse=True)
    candidates += [lemma for lemma in guesses if form.startswith(lemma.lower()[:-2])]
    if tag == "NOUN" and lang == "es" and word.lemma:
        candidates.append(form.removesuffix("s"))
    return next((lemma for lemma in candidates if lemma and suits(lemma, form, tag, lang)), None)
