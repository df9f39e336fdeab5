"""The columns of the `pauses` layer: run-on lines, the caesura, and light and weak endings."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import GAP, find_language, list_offsets, poem_offsets, word_key
from versestore_plugins.engines.arrays import Flags, Ints, first_best, offsets_of, owners
from versestore_plugins.engines.pauses.marks import COLON, NO_PAUSE, Marks
from versestore_plugins.engines.pauses.rules import Ending, Rules, rules_of

_LINES_TO_A_MARK = 10
"""A poem with fewer marks than this is unpunctuated, so their absence says nothing."""


_KINDS = pa.array(["metrical", "comma", "stop"])


def tag_pauses(lines: pa.Table, lang: str) -> pa.Table:
    marks, offsets = Marks(lines), poem_offsets(lines)
    poem = owners(offsets)
    pauses = np.bincount(poem[marks.line], marks.pause[:-1] != NO_PAUSE, len(offsets) - 1)
    known = marks.worded & (_LINES_TO_A_MARK * pauses >= np.diff(offsets))[poem]
    known &= ~pc.ends_with(lines["text"], GAP).to_numpy()
    run_on = known & (marks.pause[marks.offsets[1:] - 1] == NO_PAUSE)
    run_on[offsets[1:] - 1] = False
    columns = {"run_on": pa.array(run_on, mask=~known), **caesuras(lines, marks, lang)}
    return pa.table(columns | slight_endings(lines, marks, run_on, rules_of(lang)))


def _syllables_up_to(lines: pa.Table, marks: Marks, offsets: Ints) -> Ints:
    """For each word, the syllables of its line up to its end."""
    tokens = pc.list_flatten(lines["syllable_tokens"]).fill_null(1).to_numpy() - 1
    held = np.bincount(marks.tokens.offsets[owners(offsets)] + tokens, minlength=len(marks.tokens.ids))
    counts: Ints = np.cumsum(held)[marks.token] - offsets[marks.line]
    return counts


def _by_metre(lines: pa.Table, marks: Marks, through: Ints, rules: Rules, by_stress: bool) -> Ints:
    """For each word, how usual a place for the caesura of its line's metre it ends at; 0 if it is none."""
    usual = np.zeros(len(through), np.int64)
    if not {"metre", "stress"} <= set(lines.column_names):
        return usual
    for metre, places in rules.caesura.items():
        line = np.flatnonzero(pc.equal(lines["metre"], metre).fill_null(False))
        stress = lines["stress"].take(line).fill_null("")
        width = int(through.max(initial=0)) + max(places, default=0) + 1
        order = marks.line * width + through
        for rank, place in enumerate(places):
            word = np.searchsorted(order, line * width + place).clip(max=len(order) - 1)
            stressed = pc.equal(pc.utf8_slice_codeunits(stress, place - 1, place), "1").to_numpy()
            if by_stress:
                # A half line counts to its last stress, as a line does, and the word may go on.
                until_next = pc.find_substring(pc.utf8_slice_codeunits(stress, place), "1").to_numpy()
                fits = stressed & (through[word] <= place + np.minimum(until_next, 2))
            else:
                # An unstressed monosyllable leans on the next word.
                fits = (through[word] == place) & (stressed | (order[word] - order[word - 1] > 1))
            fits &= marks.line[word] == line
            usual[word[fits]] = np.maximum(usual[word[fits]], len(places) - rank)
    return usual


def _by_beat(lines: pa.Table, marks: Marks, through: Ints, rules: Rules) -> Ints:
    """The same for the metres whose caesura is found by counting beats."""
    usual = np.zeros(len(through), np.int64)
    if not rules.caesura_by_beat or not {"metre", "beats"} <= set(lines.column_names):
        return usual
    beats = lines["beats"].cast(pa.string()).fill_null("")
    starts = offsets_of(pc.utf8_length(beats).to_numpy())
    counts = offsets_of(np.frombuffer("".join(beats.to_pylist()).encode(), np.uint8) == ord("1"))
    for metre, places in rules.caesura_by_beat.items():
        word = np.flatnonzero(pc.equal(lines["metre"], metre).fill_null(False).to_numpy()[marks.line])
        start, end = starts[marks.line[word]], starts[marks.line[word]] + through[word]
        for rank, (beat, further) in enumerate(places):
            fits = np.searchsorted(counts, counts[start] + beat) + further == end
            usual[word[fits]] = np.maximum(usual[word[fits]], len(places) - rank)
    return usual


def caesuras(lines: pa.Table, marks: Marks, lang: str) -> dict[str, pa.Array]:
    """The place that the metre gives, or else the strongest mark, and of equal ones that nearest the middle."""
    place, kind = np.zeros((2, lines.num_rows), np.int32)
    if "syllable_tokens" in lines.column_names and len(marks.token):
        offsets = list_offsets(lines["syllable_tokens"]).astype(np.int64)
        through, length = _syllables_up_to(lines, marks, offsets), np.diff(offsets)[marks.line]
        usual = _by_metre(lines, marks, through, rules_of(lang), find_language(lang).counts_to_last_stress)
        usual += _by_beat(lines, marks, through, rules_of(lang))
        word = np.flatnonzero(((marks.pause[:-1] > 0) | (usual > 0)) & (through > 0) & (through < length))
        if len(word):
            pause, off_centre = marks.pause[word], np.abs(2 * through[word] / length[word] - 1)
            merit = 1000.0 * (usual[word] > 0) + 100.0 * pause + usual[word] - off_centre
            word = word[first_best(merit.astype(float), marks.line[word])]
            place[marks.line[word]], kind[marks.line[word]] = through[word], np.minimum(marks.pause[word], COLON)
    return {"caesura": pa.array(place, mask=place == 0), "caesura_kind": _KINDS.take(pa.array(kind, mask=place == 0))}


def _asks(lines: pa.Table, line: int) -> bool:
    """Whether the sentence that runs on from the line ends as a question."""
    closing = re.search("[.!?;:]", " ".join(lines["text"].slice(line + 1, 4).to_pylist()))
    return closing is not None and closing[0] == "?"


def _holds(ending: Ending, tag: str | None, previous: str, following: str) -> bool:
    neighbours = ((previous, ending.after, ending.unless_after), (following, ending.before, ending.unless_before))
    return tag not in ending.unless_tagged and all(
        (not needed or word in needed.split()) and word not in barred.split() for word, needed, barred in neighbours
    )


def slight_endings(lines: pa.Table, marks: Marks, run_on: Flags, rules: Rules) -> dict[str, pa.Array]:
    """No columns if the language lists no such words, or nothing shows where the last beat falls."""
    if not rules.ending or "ending" not in lines.column_names:
        return {}
    endings: dict[str, list[Ending]] = {}
    for ending in rules.ending:
        for word in ending.words.split():
            endings.setdefault(word, []).append(ending)
    listed = marks.tokens.entries.lower().among(endings)
    line = np.flatnonzero(run_on & pc.equal(lines["ending"], "m").fill_null(False).to_numpy())
    line = line[listed[marks.tokens.ids[marks.token[marks.offsets[line + 1] - 1]]]]

    def spelt(word: int) -> str:
        return word_key(marks.tokens.distinct[marks.tokens.ids[marks.token[min(word, len(marks.token) - 1)]]].as_py())

    found = {kind: np.zeros(lines.num_rows, bool) for kind in ("light", "weak")}
    tags = lines["upos"].take(line).to_pylist() if "upos" in lines.column_names else [None] * len(line)
    for row, upos in zip(line.tolist(), tags, strict=True):
        last = marks.offsets[row + 1] - 1
        previous = spelt(last - 1) if last > marks.offsets[row] else ""
        following = spelt(last + 1) if marks.worded[row + 1] else ""
        tag = upos[marks.token[last] - marks.tokens.offsets[row]] if upos else None
        for ending in endings.get(spelt(last), ()):
            if _holds(ending, tag, previous, following) and not (ending.unless_asking and _asks(lines, row)):
                found[ending.kind][row] = True
                break
    return {f"{kind}_ending": pa.array(values) for kind, values in found.items()}
