"""Makes a given share of a layer's values wrong, in ways that taggers err."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from random import Random
from typing import Any

from versestore.annotation.corrections.notation import VOWELS
from versestore.store.fields import WORD, Field, Line, by_poem

GROUP_REACH = 3
# Where nearly all values are equal, as the metre of sonnets is, another may not be found.
TRIES = 50


def add_noise(field: Field, lines: list[Line], rate: float, random: Random) -> None:
    """Change the field in place, in this share of the lines or words. `lines` are whole poems, with `forms`."""
    if field.notation == "group":
        _spoil_groups(field.column, lines, rate, random)
        return
    column, units = field.column, [list(unit) for _, unit in groupby(lines, itemgetter(*field.keys))]
    places: list[tuple[Any, Any]] = [
        (unit[0], column) for unit in units if field.text(unit[0][column]) or field.declared.allows_none
    ]
    if field.per_part:
        places = [
            (line[column], n)
            for line, _ in places
            for n, item in enumerate(line[column] or ())
            if field.text(item) and (not field.layer.per_token or WORD.search(line["forms"][n]))
        ]
    values = [holder[key] for holder, key in places]
    spoil: Callable[[Any, Random], Any] = partial(_another, field, values)
    if field.notation == "digits":
        spoil = _spoil_digits
    elif field.notation == "phonemes":
        spoil = partial(_spoil_phoneme, values)
    for holder, key in random.sample(places, round(rate * len(places))):
        holder[key] = spoil(holder[key], random)
    for first, *others in units:
        for line in others:
            line[column] = first[column]


def _another(field: Field, values: Sequence[Any], value: Any, random: Random) -> Any:
    """Another value, as likely as it is frequent."""
    for _ in range(TRIES):
        if (other := random.choice(values)) != value:
            return other
    return {"text": f"{value}?", "boolean": not value}.get(field.declared.type, -1)


def _spoil_digits(digits: str, random: Random) -> str:
    """Change one syllable or, as often, move a stress to the next one."""
    changed, steps = list(digits), [n for n in range(len(digits) - 1) if digits[n] != digits[n + 1]]
    positions = [random.randrange(len(digits))]
    if steps and random.random() < 0.5:
        step = random.choice(steps)
        positions = [step, step + 1]
    for position in positions:
        changed[position] = "0" if digits[position] == "1" else "1"
    return "".join(changed)


def _spoil_phoneme(words: Sequence[str], word: str, random: Random) -> str:
    """Put another vowel for a vowel, or another consonant for a consonant."""
    phonemes = word.split()
    position = random.randrange(len(phonemes))
    old = phonemes[position].lstrip("ˈˌ")
    for _ in range(TRIES):
        new = random.choice(random.choice(words).split()).lstrip("ˈˌ")
        if new != old and VOWELS.isdisjoint(new) == VOWELS.isdisjoint(old):
            phonemes[position] = phonemes[position].replace(old, new)
            break
    return " ".join(phonemes)


def _spoil_groups(column: str, lines: list[Line], rate: float, random: Random) -> None:
    """Take lines out of their groups, and put others into a neighbour's, until enough have the wrong partners."""
    poems, spoilt, groups = by_poem(lines), set[tuple[int, int]](), defaultdict(set)
    for line in lines:
        if line[column] is None:
            line[column] = -line["line_no"]  # a group of one gives no pair
        groups[line["poem_id"], line[column]].add(line["line_no"])
    for line in random.sample(lines, len(lines)):
        if len(spoilt) >= rate * len(lines):
            return
        poem_id, line_no = line["poem_id"], line["line_no"]
        near = poems[poem_id][max(line_no - 1 - GROUP_REACH, 0) : line_no + GROUP_REACH]
        if (poem_id, line_no) in spoilt or len(near) == 1:
            continue
        left = groups[poem_id, line[column]]
        left.remove(line_no)
        line[column] = -line_no if left else random.choice([o for o in near if o is not line])[column]
        joined = groups[poem_id, line[column]]
        joined.add(line_no)
        spoilt.update((poem_id, number) for number in left | joined)
