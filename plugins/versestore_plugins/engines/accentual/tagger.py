"""The tagger that turns a scansion into the stress, metre and syllables layers."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Context, VersestoreError, find_language
from versestore_plugins.engines.accentual.free_stress import Stresses, restressed
from versestore_plugins.engines.accentual.given import fitted_readings
from versestore_plugins.engines.accentual.model import AccentualModel
from versestore_plugins.engines.accentual.prosody import DELIVERIES, Delivery, Prosody
from versestore_plugins.engines.accentual.readings import AccentualReadings
from versestore_plugins.engines.accentual.scansion import Scansion, scan, stress_odds, with_slurs
from versestore_plugins.engines.accentual.templates import LONGEST, Inventory
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Floats, owners
from versestore_plugins.engines.batch import forms_of, words_of
from versestore_plugins.engines.espeak.rules import pronunciation
from versestore_plugins.engines.legibility import tempered
from versestore_plugins.engines.morphology.linear import Linear
from versestore_plugins.engines.scanning import Scanner, endings, given_stress
from versestore_plugins.engines.speech import on_speech
from versestore_plugins.engines.syllable_table import SyllableTable, digit_strings


@cache
def _load(lang: str, delivery_name: str) -> tuple[AccentualModel, Inventory, Delivery | None]:
    model = AccentualModel.load(find_language(lang))
    prosody = model.prosody
    delivery = prosody.delivery and {**DELIVERIES, **prosody.deliveries}.get(delivery_name, prosody.delivery)
    departures = {**prosody.departures, **(delivery.departures if delivery else {})}
    return model, Inventory(replace(prosody, departures=departures)), delivery


class AccentualTagger(Scanner):
    """Scans verse that counts its stresses: stress, metre and syllables together, with the poem as context."""

    name = "accentual"
    version = "3"
    options = ("delivery",)

    def configure(self, lang: str, options: Mapping[str, str]) -> dict[str, Any]:
        settings = super().configure(lang, options)
        if settings.get("delivery", "speech") not in DELIVERIES:
            raise VersestoreError(
                f"accentual.delivery must be one of {', '.join(DELIVERIES)}, not {settings['delivery']!r}."
            )
        return settings

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        if "stress" in lines.column_names:
            return self._scanned(lines, context)
        # Kept, since the tagger of rhyme may ask for the same.
        layout = (np.asarray(lines[name]).tobytes() for name in ("poem_id", "stanza_no"))
        key = self.name, context.lang, context.settings.get("delivery"), forms_of(lines), *layout
        return words_of(lines["phonemes"]).kept(key, lambda: self._scanned(lines, context))

    @on_speech(line_numbers=True)
    def _scanned(self, lines: pa.Table, context: Context) -> pa.Table:
        model, inventory, delivery = _load(context.lang, context.settings.get("delivery", ""))
        prosody, verse = model.prosody, Verse(lines)
        evidence = model.evidence(verse, model.tendency(verse))
        readings = AccentualReadings.of(verse, evidence)
        scansion = with_slurs(verse, scan(verse, readings, inventory), evidence, delivery)
        # The built-in tagger's, so that scansion does not hang on the store's choice of parts of speech.
        tagged = Linear().tag(lines, Context(context.lang)) if delivery and delivery.classes else None
        tags = None if tagged is None else pc.list_flatten(tagged["upos"]).combine_chunks()
        odds = stress_odds(verse, scansion, evidence.tendency, delivery, tags)
        if prosody.free_stress and len(odds):
            odds = Stresses(verse, evidence.tendency, prosody.free_stress).settled(scansion.source, scansion.read, odds)
            forms, rules = forms_of(lines), pronunciation(context.lang).word_stress
            verse.table = SyllableTable(restressed(verse.table, forms, scansion.source[odds > 0], rules))
        unscanned = np.diff(scansion.offsets) == 0
        stress = pc.if_else(unscanned, None, digit_strings(odds > 0, scansion.offsets))
        columns = _metre_and_syllables(verse, scansion, inventory, prosody)

        if (given := given_stress(lines)) is not None:
            differs = np.asarray(pc.and_(given.is_valid(), pc.not_equal(given, stress).fill_null(True)))
            if differs.any():
                fitted = scan(verse, fitted_readings(verse, evidence, readings, scansion, given, differs), inventory)
                adapted = _metre_and_syllables(verse, fitted, inventory, prosody)
                columns = pa.concat_tables([columns, adapted]).take(np.arange(len(differs)) + len(differs) * differs)
                stress = pc.if_else(differs, given, stress)
                unscanned |= differs
        confidence = pa.array(
            tempered(_confidence(scansion, odds, prosody), lines, context.lang), pa.float32(), mask=unscanned
        )
        return columns.add_column(0, "stress", stress).add_column(1, "confidence", confidence)


def _confidence(scansion: Scansion, odds: Floats, prosody: Prosody) -> Floats:
    scale, rhythm_power, stress_power = prosody.calibration
    doubt = np.bincount(owners(scansion.offsets), np.log1p(np.exp(-np.abs(odds))), len(scansion.chance))
    return np.asarray(scale * scansion.chance**rhythm_power * np.exp(-stress_power * doubt))


def _metre_and_syllables(verse: Verse, scansion: Scansion, inventory: Inventory, prosody: Prosody) -> pa.Table:
    offsets = scansion.offsets
    silent = np.diff(offsets) == 0
    labels = pa.array([family.label.format(feet) for family in inventory.families for feet in range(LONGEST + 1)])
    beats = scansion.read if prosody.beats_follow_inversion else scansion.strong
    marks = np.append(-1, np.flatnonzero(beats))
    after_last_beat = offsets[1:] - 1 - marks[np.searchsorted(marks, offsets[1:]) - 1]
    counts = np.bincount(scansion.source[scansion.source >= 0], minlength=len(verse.line))
    return pa.table(
        {
            "metre": labels.take(pa.array(scansion.family * (LONGEST + 1) + scansion.feet, mask=silent)),
            "beats": pc.if_else(silent, None, digit_strings(beats, offsets)),
            "ending": endings(after_last_beat, silent),
            **verse.table.layer(counts),
        }
    )
