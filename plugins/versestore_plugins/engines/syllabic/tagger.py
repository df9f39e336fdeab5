"""The taggers that count syllables: by a language's metres, or word by word where it has no scanner."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Context, Tagger, find_language, poem_offsets
from versestore_plugins.engines.arrays import Flags, Ints, first_best, offsets_of, owners, ranges
from versestore_plugins.engines.espeak.tagger import is_spoken
from versestore_plugins.engines.legibility import tempered
from versestore_plugins.engines.scanning import Scanner, endings, fitted, given_stress
from versestore_plugins.engines.speech import on_speech
from versestore_plugins.engines.syllabic.metres import Metres
from versestore_plugins.engines.syllabic.readings import LONGEST
from versestore_plugins.engines.syllabic.scansion import Given, Scansion, scan
from versestore_plugins.engines.syllabic.vowels import Vowels
from versestore_plugins.engines.syllable_table import SyllableTable, digit_strings


class SyllabicTagger(Scanner):
    """Scans verse that counts its syllables: stress, metre and syllables together, with the poem as context."""

    name = "syllabic"
    version = "3"

    @on_speech(line_numbers=True)
    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        language = find_language(context.lang)
        rules = language.rules(self.name)
        vowels, given, metres = Vowels(lines, rules.phonology, context.lang), given_stress(lines), rules.metres
        bits = None if given is None else _as_bits(given, metres)
        scansion = scan(
            vowels, rules, language.model(self.name), poem_offsets(lines), lines["stanza_no"].to_numpy(), bits
        )
        carriers, stressed = _metrical_syllables(vowels, scansion, metres)
        stressed = rules.accents(vowels, carriers, stressed)
        offsets = np.searchsorted(vowels.line[carriers], np.arange(len(lines) + 1))
        silent = np.diff(offsets) == 0
        stress = pc.if_else(silent, None, digit_strings(stressed, offsets))
        tail = _after_last_stress(stress)
        doubts = np.bincount(vowels.word_line, vowels.doubtful, len(lines))
        # Wherever a line has a rival reading, however faint, readers differ more than the model does.
        agreement = 0.8 * scansion.chance**0.5 + 0.2 * scansion.chance**40
        confidence = tempered(rules.sure * rules.doubtful_word**doubts * agreement, lines, context.lang).astype(
            np.float32
        )
        if given is not None:
            carriers, offsets = fitted(carriers, stressed.astype(np.int64), offsets, given)
            stress = pc.coalesce(given, stress)
            # Corpora write every line as if it ended in a paroxytone, so such an ending leaves the word's own.
            tail = np.where(_after_last_stress(stress) == 1, tail, _after_last_stress(stress))
        return pa.table(
            {
                "stress": stress,
                "confidence": pa.array(confidence, mask=silent),
                **_metre(stress, scansion.metre, given, metres),
                "ending": endings(tail, silent),
                **_syllables(vowels, carriers),
            }
        )


def _counted(stress: pa.Array) -> Ints:
    """The syllables up to the last stress."""
    return np.asarray(pc.utf8_length(pc.utf8_rtrim(stress, "0")).fill_null(0), np.int64)


def _after_last_stress(stress: pa.Array) -> Ints:
    return np.asarray(pc.utf8_length(stress).fill_null(0), np.int64) - _counted(stress)


def _digits(stress: pa.Array) -> tuple[Flags, Ints]:
    strings = stress.fill_null("")
    text = "".join(strings.to_pylist()).encode()
    return np.frombuffer(text, np.uint8) == ord("1"), offsets_of(pc.utf8_length(strings).to_numpy())


def _as_bits(stress: pa.Array, metres: Metres) -> Given:
    digits, offsets = _digits(stress)
    line = owners(offsets)
    place = np.arange(len(line)) - offsets[line]
    bits = np.zeros(len(stress), np.int64)
    np.add.at(bits, line[digits], (place[digits] < LONGEST) << np.minimum(place[digits], LONGEST))
    counted = _counted(stress)
    return Given(counted + (counted > 0) * metres.after_last_stress, bits)


def _metrical_syllables(vowels: Vowels, scansion: Scansion, metres: Metres) -> tuple[Ints, Flags]:
    """The vowel that carries each metrical syllable, and whether the syllable is stressed."""
    if not len(vowels.line):
        return vowels.line, vowels.stressed
    syllable = np.cumsum(~scansion.joined) - 1
    carriers = first_best(vowels.stressed * 2.0 + ~vowels.is_glide + np.arange(len(syllable)) * 1e-9, syllable)
    # A first hemistich is counted as a line is: a pause is added after its last stress, or the surplus dropped.
    counts = np.ones(len(carriers), np.int64)
    anchor, end = syllable[vowels.anchors[scansion.caesuras]], syllable[vowels.word_offsets[scansion.caesuras + 1] - 1]
    counts[anchor[anchor == end]] += metres.after_last_stress
    counts[ranges(anchor + 1, np.maximum(end - anchor - metres.after_last_stress, 0))] = 0
    carriers = np.repeat(carriers, counts)
    return carriers, vowels.stressed[carriers] & (np.diff(carriers, prepend=-1) != 0)


def _metre(stress: pa.Array, metre: Ints, given: pa.Array | None, metres: Metres) -> dict[str, pa.Array]:
    packed = _as_bits(stress, metres)
    free = (metre == 0) & (True if given is None else np.asarray(given.is_null()) | (packed.length == 0))
    digits, offsets = _digits(stress)
    line = owners(offsets)
    place = np.arange(len(line)) - offsets[line]
    inner = metres.beats(metre, packed.stresses)[line] >> np.minimum(place, LONGEST) & 1 > 0
    beats = np.where(free[line], digits, inner | (place == packed.length[line] - 1 - metres.after_last_stress))
    labels = pc.if_else(free, "F", pc.binary_join_element_wise("S", pa.array(packed.length).cast(pa.string()), ""))
    silent = stress.is_null()
    return {"metre": pc.if_else(silent, None, labels), "beats": pc.if_else(silent, None, digit_strings(beats, offsets))}


def _syllables(vowels: Vowels, carriers: Ints) -> dict[str, pa.Array]:
    rows = vowels.syllable[carriers]
    counts = np.bincount(rows, minlength=len(vowels.table.token))
    columns = vowels.table.layer(counts)
    # Each part of a parted diphthong has its own vowel.
    plain = pa.array([sounds[0] for sounds in vowels.phonology.vowels])
    nuclei = pc.if_else(counts[rows] > 1, plain.take(vowels.sound[carriers]), columns["nuclei"].values)
    codas = columns["codas"].values
    if vowels.links:
        link = np.full(len(vowels.line), -1)
        for number, linked in enumerate(vowels.links.values()):
            link[linked] = number
        places = np.where(link[carriers] < 0, np.arange(len(codas)), len(codas) + link[carriers])
        codas = pa.concat_arrays([codas, pa.array(list(vowels.links))]).take(places)
    lists = {"nuclei": nuclei, "codas": codas}
    return columns | {name: pa.ListArray.from_arrays(columns[name].offsets, items) for name, items in lists.items()}


class LexicalTagger(Tagger):
    """Gives each word the syllables and stress that it has on its own, with no elision and no metre."""

    name = "lexical"
    requires = ("sounds",)
    provides = ("stress", "syllables")
    adapts_to = ("stress",)
    priority = 1
    isolated = False

    def layers(self, lang: str) -> tuple[str, ...]:
        return self.provides if is_spoken(lang) else ()

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        table = SyllableTable(lines["phonemes"])
        stressed, kept = (table.stress == 1).astype(np.int64), np.arange(len(table.token))
        stress = pc.if_else(np.diff(table.offsets) == 0, None, digit_strings(stressed, table.offsets))
        if (given := given_stress(lines)) is not None:
            kept, _ = fitted(kept, stressed, table.offsets, given)
            stress = pc.coalesce(given, stress)
        return pa.table({"stress": stress, **table.layer(np.bincount(kept, minlength=len(table.token)))})
