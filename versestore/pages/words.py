"""Plain words for the codes of layers and the names of features. One that is not known here comes back as it is."""

import re
from collections.abc import Callable

_FEET = {"I": "iambic", "T": "trochaic", "D": "dactylic", "A": "amphibrachic", "An": "anapaestic"}
_LENGTHS = ("monometer", "dimeter", "trimeter", "tetrameter", "pentameter", "hexameter", "heptameter", "octameter")
_METRES = {"F": "free or accentual verse", "hexameter": "classical hexameter", "pentameter": "elegiac pentameter"}
_ENDINGS = {"m": "masculine", "f": "feminine", "d": "dactylic"}
_TAGS = {
    **{"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PROPN": "name", "PRON": "pronoun"},
    **{"DET": "determiner", "ADP": "preposition", "AUX": "auxiliary verb", "CCONJ": "coordinating conjunction"},
    **{"SCONJ": "subordinating conjunction", "PART": "particle", "NUM": "numeral", "INTJ": "interjection"},
    **{"SYM": "symbol", "X": "other word", "PUNCT": "punctuation"},
}
_NAMES = {"∅": "no mark", "(small)": "a small letter", "(capital)": "a capital"}
_SHAPES = {"A": "capitalised word", "a": "uncapitalised word"}
_DISTANCES = {"-": "unrhymed", "0": "closes a rhyme", "1": "rhymes with the next", "9": "rhymes 9 or more lines on"}


def metre_words(code: str) -> str:
    """`I5` is "iambic pentameter", and `I5f` the same "with a feminine ending"."""
    found = re.fullmatch(r"(?:(An|Dk|[ITDAS])([1-9]\d?)|(F|hexameter|pentameter))([mfd]?)", code)
    if not found:
        return code.replace("-", " ")
    foot, count, other, ending = found.groups()
    if other:
        name = _METRES[other]
    elif foot == "S":
        name = f"{count}-syllable verse"
    elif foot == "Dk":
        name = f"{count}-beat dolnik"
    else:
        name = f"{_FEET[foot]} {_LENGTHS[int(count) - 1] if int(count) <= len(_LENGTHS) else f'verse of {count} feet'}"
    return f"{name} with a {_ENDINGS[ending]} ending" if ending else name


def ending_words(code: str) -> str:
    """`f` is "feminine"."""
    return _ENDINGS.get(code, code)


def tag_words(code: str) -> str:
    """`ADP` is "preposition"."""
    return _TAGS.get(code, code)


def feature_words(family: str, feature: str, line: str = "line") -> str:
    """`unstressed beat -4` is "unstressed beat on the 4th syllable from the end". `line` is a line's name."""
    try:
        words = _FAMILIES.get(family, str)(feature)
    except ValueError:  # a store may define a family of its own under a usual name
        return feature
    return re.sub(r"(?<=\ba )line\b|(?<=whole )line\b", line, words)


def _quoted(text: str) -> str:
    # The evidence names all the words that share a spelling key, as in love/low.
    return _NAMES.get(text) or "“{}”".format(re.sub(r"(?<=[\w'])/(?=[\w'])", "” or “", text))


def _syllable(place: str) -> str:
    number = abs(int(place))
    ordinal = f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    if place.startswith("-"):
        return "the last syllable" if number == 1 else f"the {ordinal} syllable from the end"
    return f"the {ordinal} syllable"


def _token(token: str) -> str:
    tag = token.removeprefix("POS_")
    return tag_words(tag) if tag_words(tag) != tag else _quoted(token)


def _stress_marks(digits: str) -> str:
    return digits.replace("0", "×").replace("1", "/")


def _run(feature: str, say: Callable[[str], str] = _token, joint: str = " + ") -> str:
    """Tokens in a row, where | is the edge of the line."""
    tokens = feature.split(" ")
    said = joint.join(say(token) for token in tokens if token != "|")
    opens, closes = tokens[0] == "|", tokens[-1] == "|"
    return said + (" as a whole line" if opens and closes else " opening a line" * opens + " ending a line" * closes)


def _letters(feature: str) -> str:
    letters = feature.strip("_").replace("_", " ")
    kinds = {(True, True): "the word", (True, False): "a word beginning", (False, True): "a word ending"}
    return f"{kinds.get((feature.startswith('_'), feature.endswith('_')), 'the letters')} “{letters}”"


def _joint(feature: str) -> str:
    end, start = feature.split("_")
    if "|" in (end, start):
        return f"a line beginning “{start}”" if end == "|" else f"a line ending “{end}”"
    return " before ".join(f"“{part}”" for part in ("…" * end.isalpha() + end, start + "…" * start.isalpha()))


def _join(feature: str) -> str:
    mark, link, rest = feature.split(" ", 2)
    following = {"|": f", the next opening with {_quoted(rest)}", "then": f", the next with {_quoted(rest)}"}
    return f"a line ending with {_quoted(mark)}{following.get(link, f', as {rest}')}"


def _stanza_end(feature: str) -> str:
    mark, place = feature.split(" ", 1)
    return f"{_quoted(mark)} ending {'a stanza' if place == 'ends a stanza' else 'a line inside a stanza'}"


def _capital(feature: str) -> str:
    tag, case = feature.split(" ")
    return f"{tag_words(tag)} with {_NAMES.get(f'({case})', case)} inside a line"


def _form(code: str) -> str:
    return metre_words(code) if ending_words(code) == code else f"a {ending_words(code)} ending"


def _deviation(feature: str) -> str:
    kind, _, place = feature.rpartition(" ")
    return f"{kind} on {_syllable(place)}" if place[-1].isdigit() else feature


def _pause(feature: str) -> str:
    mark, place = feature.split(" after ")
    # Counted from the end, the place is that of the syllable which follows.
    return f"{'a stop' if mark == 'stop' else _quoted(mark)} {'before' if '-' in place else 'after'} {_syllable(place)}"


def _rhyme(pattern: str, say: Callable[[str], str] = str) -> Callable[[str], str]:
    def words(feature: str) -> str:
        *ending, one, _, other = feature.split(" ")
        return " ".join([*map(ending_words, ending), "rhyme", pattern.format(say(one), say(other))])

    return words


def _scheme(feature: str) -> str:
    lines = [_DISTANCES.get(gap, f"rhymes {gap} lines on") for gap in feature.split(" ")]
    if len(lines) > 1 and len(set(lines)) == 1:
        return f"{len(lines)} lines in turn, each: {lines[0]}"
    return f"{'a line' if len(lines) == 1 else 'lines in turn'}: {'; '.join(lines)}"


def _in_metre(say: Callable[[str], str]) -> Callable[[str], str]:
    def words(feature: str) -> str:
        metre, rest = feature.split(" ")
        return f"{say(rest)} in {metre_words(metre)}"

    return words


def _stress_run(feature: str) -> str:
    place, digits = feature.split(":")
    return f"the stresses {_stress_marks(digits)} from {_syllable(place)}"


def _in_foot(place: str) -> str:
    """3b is "between the shorts of foot 3"."""
    where = {"a": "on the beat", "b": "between the shorts", "c": "at the end"}.get(place[-1:])
    return f"{where} of foot {int(place[:-1])}" if where else place


def _foot(feature: str) -> str:
    number, shape = feature.split(" ")
    said = {"clash": "a beat with no accent", "match": "an accented beat", "–⏑⏑": "a dactyl", "––": "a spondee"}
    return f"{said.get(shape, shape)} in foot {number}"


_FAMILIES: dict[str, Callable[[str], str]] = {
    "word": lambda word: f"the word “{word}”",
    "lemma": lambda lemma: f"any form of “{lemma}”",
    **dict.fromkeys(("word_pieces", "char2", "char3", "char4"), _letters),
    **dict.fromkeys(("delexicalised", "line_frames", "pos_ngrams", "word_contexts"), _run),
    "line_shapes": lambda feature: _run(feature, lambda token: _SHAPES.get(token) or _quoted(token)),
    **dict.fromkeys(("token_pairs", "word_pairs", "mark_pairs"), lambda feature: _run(feature, _quoted)),
    "spellings": lambda word: f"a word ending “{word[1:]}”" if word[0] == "…" else f"the spelling “{word}”",
    "word_stems": lambda stem: f"{'a word that is or begins' if len(stem) == 4 else 'the word'} {_quoted(stem)}",
    "word_joints": _joint,
    "marks": lambda mark: f"the mark “{mark}”",
    "punctuation": lambda marks: f"{_run(marks, joint=' then ')} in a line",
    "line_end_punctuation": lambda marks: f"a line ending with {_quoted(marks.replace('none', '∅'))}",
    "line_joins": _join,
    "stanza_ends": _stanza_end,
    "capitals": _capital,
    "sounds": lambda sound: f"the sound [{sound}]",
    "line_forms": lambda feature: " after ".join(map(_form, feature.split(" after "))),
    "word_rhythms": lambda feature: f"words stressed {_run(feature, _stress_marks, ' then ')}",
    "rhythm_deviations": _deviation,
    "rhythm_types": _in_metre(lambda digits: f"the stresses {_stress_marks(digits)}"),
    "rhythm_ngrams": _in_metre(_stress_run),
    "word_boundaries": _in_metre(lambda place: f"a word ending on {_syllable(place)}"),
    "pauses": _pause,
    "foot_patterns": lambda feet: f"the feet {feet}" + " (D dactyl, S spondee)" * feet.isalpha(),
    **dict.fromkeys(("feet", "accent_clashes"), _foot),
    "word_ends": lambda place: f"a word ending {_in_foot(place)}",
    "elisions": lambda place: "a line with no elision" if place == "none" else f"an elision {_in_foot(place)}",
    "cadences": lambda sizes: f"a line closing in words of {sizes.replace('+', ' + ')} syllables",
    "rhyme_scheme": _scheme,
    "rhyme_pos": _rhyme("of {} and {}", tag_words),
    "rhyme_length": _rhyme("of words with {} and {} syllables"),
    "rhyme_stress": _rhyme("with {} and {} syllables after the last stress"),
    "rhyme_sounds": _rhyme("with {} against {}", lambda sound: "no consonant" if sound == "∅" else f"[{sound}]"),
}
