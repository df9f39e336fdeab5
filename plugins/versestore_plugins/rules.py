"""The classes in which a language states its rules, and a way to try them. docs/plugins.md is the guide."""

from dataclasses import dataclass, field, fields
from typing import Any

import pyarrow as pa

from versestore.plugin import Context, Language, VersestoreError, find_language, trial_language
from versestore_plugins.engines.accentual.prosody import Delivery, Family, FreeStress, Licence, Prosody
from versestore_plugins.engines.accentual.tagger import AccentualTagger
from versestore_plugins.engines.dictionary import Analyser
from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.espeak.tagger import EspeakTagger, is_spoken
from versestore_plugins.engines.espeak.voices import speak, voice_name
from versestore_plugins.engines.morphology.tags import Tagset
from versestore_plugins.engines.spelling import Spelling
from versestore_plugins.engines.syllabic.metres import Metres
from versestore_plugins.engines.syllabic.scansion import Syllabics
from versestore_plugins.engines.syllabic.tagger import SyllabicTagger
from versestore_plugins.engines.syllabic.vowels import Phonology
from versestore_plugins.engines.tokens import Tokeniser
from versestore_plugins.engines.training import Training

__all__ = [
    "Analyser", "Delivery", "Family", "FreeStress", "Licence", "Metres", "Phonology", "Pronunciation", "Prosody",
    "Spelling", "Syllabics", "Tagset", "Training", "scan", "speak",
]  # fmt: skip

_MODULES = {Prosody: "accentual", Syllabics: "syllabic", Pronunciation: "sounds", Spelling: "spelling"}


@dataclass(frozen=True)
class _Trial(Language):
    """A language with these rules in place of a package."""

    modules: dict[str, Any] = field(default_factory=dict, compare=False)

    def has(self, part: str) -> bool:
        return part in self.modules

    def rules(self, part: str) -> Any:
        return self.modules.get(part)


def scan(text: str, lang: str, *rules: Prosody | Syllabics | Pronunciation | Spelling) -> list[tuple[str, str]]:
    """Each line's metre and stress, by these rules alone and with no model. Blank lines part the poem's stanzas.

    Without `Syllabics` or a `Prosody`, it scans by `Prosody()`.

    >>> scan("De regen ritselt in het hoge riet", "nl")
    [('I5', '0101000101')]
    """
    if strays := [type(rule).__name__ for rule in rules if type(rule) not in _MODULES]:
        raise VersestoreError(f"scan takes {', '.join(kind.__name__ for kind in _MODULES)}, not {strays[0]}.")
    if not is_spoken(lang):
        raise VersestoreError(f"espeak does not speak {lang!r}. Give a language's code, such as nl.")
    modules = {"accentual": Prosody(), **{_MODULES[type(rule)]: rule for rule in rules}}
    facts = {fact.name: getattr(find_language(lang), fact.name) for fact in fields(Language)}
    facts |= {"package": None, "voice": voice_name(lang)}
    context = Context(trial_language(_Trial(**facts, modules=modules)))

    rows, stanza_no = [], 1
    for line in text.splitlines():
        stanza_no += not line.strip()
        rows += [{"poem_id": 1, "stanza_no": stanza_no, "text": line}] * bool(line.strip())
    if not rows:
        return []
    lines = pa.Table.from_pylist(rows)
    for tagger, column in ((Tokeniser(), "forms"), (EspeakTagger(), "phonemes")):
        lines = lines.append_column(column, tagger.tag(lines, context)[column])
    scanned = (SyllabicTagger() if "syllabic" in modules else AccentualTagger()).tag(lines, context)
    return list(zip(scanned["metre"].to_pylist(), scanned["stress"].to_pylist(), strict=True))
