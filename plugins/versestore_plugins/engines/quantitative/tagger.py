"""The scanner: from the chosen readings to the columns of the layers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Context, find_language, poem_offsets
from versestore_plugins.engines.arrays import Flags, owners
from versestore_plugins.engines.batch import forms_of, words_of
from versestore_plugins.engines.hashing import Tables
from versestore_plugins.engines.legibility import tempered
from versestore_plugins.engines.quantitative.rules import Quantities
from versestore_plugins.engines.quantitative.scansion import Given, scan
from versestore_plugins.engines.quantitative.sounds import NAME, Spoken, as_spelt, model_of
from versestore_plugins.engines.quantitative.verse import LONGEST, Meeting, Verse
from versestore_plugins.engines.quantitative.vowels import Vowels
from versestore_plugins.engines.scanning import Scanner, endings, fitted, given_stress
from versestore_plugins.engines.speech import on_speech
from versestore_plugins.engines.syllable_table import digit_strings
from versestore_plugins.engines.tokens import split_lines
from versestore_plugins.sounds.phonemes import FIXED_STRESS, FIXED_WEAK

_UNMETRICAL = 0.3
"""The confidence of a line that fits no metre, whose syllables are those of prose."""


class QuantitativeTagger(Scanner):
    """Scans verse of long and short syllables from its spelling: quantity, word accent, metre and syllables."""

    name = NAME
    provides = ("stress", "quantity", "metre", "syllables")  # type: ignore[assignment]
    adapts_to = ("quantity",)

    @on_speech(line_numbers=True)
    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        columns = _columns(lines, find_language(context.lang).rules(NAME), model_of(context.lang))
        confidence = tempered(columns["confidence"].to_numpy(), lines, context.lang).astype(np.float32)
        return pa.table(columns | {"confidence": pa.array(confidence, mask=np.asarray(columns["stress"].is_null()))})


def verse_of(lines: pa.Table, rules: Quantities, model: Tables) -> Verse:
    forms = forms_of(lines)
    keys = forms.entries.keys().words.dictionary_encode()
    words, ids = keys.dictionary.to_pylist(), keys.indices.to_numpy()[forms.ids]
    if "phonemes" in lines.column_names:
        sounds = words_of(lines["phonemes"])
        fixed = np.asarray(pc.match_substring_regex(sounds.distinct, f"{FIXED_STRESS}|{FIXED_WEAK}"))
        ids = np.where(fixed[sounds.ids], len(words) + np.cumsum(fixed)[sounds.ids] - 1, ids)
        words += [as_spelt(phonemes, rules) for phonemes in sounds.distinct.filter(fixed).to_pylist()]
    return Verse(Vowels(words, rules), ids, forms.offsets, poem_offsets(lines), model)


def scan_text(text: str, rules: Quantities) -> list[tuple[str, str, str]]:
    """The metre, quantity and stress of each line of a poem by the rules alone, with no model."""
    forms = split_lines(text.splitlines(), "")
    columns = _columns(pa.table({"poem_id": [0] * len(forms), "forms": forms}), rules, {})
    return list(zip(*(columns[name].to_pylist() for name in ("metre", "quantity", "stress")), strict=True))


def _given(lines: pa.Table) -> tuple[pa.Array | None, Given | None]:
    """The quantities that a person or a corpus has settled, as digits and as the scanner takes them."""
    if (
        "quantity" not in lines.column_names
        or (digits := given_stress(pa.table({"stress": lines["quantity"]}))) is None
    ):
        return None, None
    long = np.array([int(one[LONGEST::-1], 2) if one else -1 for one in digits.to_pylist()])
    return digits, Given(pc.utf8_length(digits).fill_null(0).to_numpy(), long)


def _columns(lines: pa.Table, rules: Quantities, model: Tables) -> dict[str, pa.Array]:
    verse, (settled, given) = verse_of(lines, rules, model), _given(lines)
    best, sure = scan(verse, model, given).best()

    def by_line(values: np.ndarray, otherwise: float = 0) -> np.ndarray:
        spread = np.full((*values.shape[:-1], len(lines)), otherwise, values.dtype)
        spread[..., best.line] = values
        return spread

    spoken, metre = Spoken(verse, by_line(best.changes)), by_line(best.metre, len(rules.metres))
    free, poem = metre == len(rules.metres), owners(verse.poems)
    # A hypermetric syllable is lost only in the next line, and a poem that goes by accent elides nothing.
    accentual = free & (np.bincount(poem, free) > 0.75 * np.bincount(poem))[poem]
    spoken.reading.elided[(verse.meeting == Meeting.HYPERMETER) | accentual[verse.line]] = False
    counted = np.flatnonzero(spoken.reading.counted)
    offsets = np.searchsorted(counted, verse.offsets)
    line, silent = owners(offsets), np.diff(offsets) == 0
    place = np.minimum(np.arange(len(counted)) - offsets[line], LONGEST)
    long, beat = (by_line(bits)[line] >> place & 1 > 0 for bits in (best.long, best.beat))
    # The last syllable counts as long, which says nothing of its word.
    inner = ~free[line] & (np.diff(line, append=-1) == 0)
    spoken.long[counted[inner]], spoken.metrical[counted[inner]] = long[inner], True
    accents, lost = spoken.accents()[counted], np.flatnonzero(spoken.reading.elided)
    merged = np.zeros(len(counted), bool)
    merged[np.searchsorted(counted, lost) - (verse.meeting[lost] == Meeting.PRODELISION)] = True

    kept = np.arange(len(counted))
    if settled is not None:
        kept, offsets = fitted(kept, spoken.long[counted].astype(np.int64), offsets, settled)

    def digits(flags: Flags, missing: Flags) -> pa.Array:
        return pc.if_else(missing, None, digit_strings(flags[kept], offsets))

    stress, quantity = digits(accents, silent), digits(long, free)
    beats = pc.if_else(free, stress, digits(beat, silent))
    after_beat = pc.subtract(pc.utf8_length(beats), pc.utf8_length(pc.utf8_rtrim(beats, "0"))).fill_null(0)
    token = verse.token[counted] - forms_of(lines).offsets[line] + 1
    syllables = {
        "syllable_tokens": pa.array(token.clip(max=2**15 - 1), pa.int16()),
        "nuclei": spoken.nuclei().take(counted),
        "codas": spoken.codas(),
    }
    return {
        "stress": stress,
        "confidence": pa.array(by_line(sure, _UNMETRICAL)),
        "quantity": quantity if settled is None else pc.coalesce(settled, quantity),
        "elision": digits(merged, free),
        "metre": pa.array([*(one.name for one in rules.metres), "F"]).take(pa.array(metre, mask=silent)),
        "beats": beats,
        "ending": endings(after_beat.to_numpy(), silent),
    } | {
        name: pa.ListArray.from_arrays(offsets.astype(np.int32), per_syllable.take(kept))
        for name, per_syllable in syllables.items()
    }
