"""How a Russian word sounds, once its stress is known. The rest follows from its letters."""

from collections.abc import Sequence

from versestore_plugins.engines.rewriting import Rewrites

VOWELS = "аеёиоуыэюя"
_VOICED, _VOICELESS = "бвгджз", "пфктшс"
_DEVOICED, _VOICED_FOR = str.maketrans(_VOICED, _VOICELESS), str.maketrans(_VOICELESS, _VOICED)

# The stressed vowel is a capital throughout.
_SPOKEN = Rewrites(
    ("г(?=[оО](?:ся)?$)(?<=[оОеЕ]г)(?<!мнОг)(?<!стрОг)(?<!дОрог)(?<!убОг)(?<!полОг)(?<!\nог)", "в"),
    ("\nсегО(?=дн)", "\nсевО"),
    ("ч(?:(?<=\nч)(?=т[оО](?:бы?)?$)|(?<=конЕч)(?=но)|(?<=скУч)(?=н)|(?<=нарОч)(?=н))", "ш"),
    ("ть?ся$", "ца"),
    ("тсЯ$", "цА"),
    ("[тд][сц]", "ц"),
    ("[сзж]ч", "щ"),
    ("[тд]ч", "ч"),
    ("[сз](?=[шж])", ""),
    ("т(?<=ст)(?=н|л[иИ]в)", ""),
    ("д(?<=зд)(?=н)", ""),
    ("л(?=нц)", ""),
    ("в(?:(?<=ч[уУ]в)|(?<=здрАв))(?=ств)", ""),
    ("г(?=[кч])|г(?<=\nбОг)$", "х"),
    (r"([бвгдзклмнпрстфж])\1", r"\1"),
    # Voicing spreads backwards, and ends with the word.
    (f"[{_VOICED}][{_VOICED}ь]*(?=$|[{_VOICELESS}хцчщ])", lambda run: run[0].translate(_DEVOICED)),
    (f"[{_VOICELESS}][{_VOICELESS}ь]*(?=[бгджз])", lambda run: run[0].translate(_VOICED_FOR)),
    # From here й is every glide, and ь every softness.
    (f"(?<=[\nъь{VOWELS}{VOWELS.upper()}])(?=[еёюяЕЁЮЯ])|(?<=ь)(?=[иоИО])", "й"),
    ("ъ|ь(?<=[жшцчщ]ь)", ""),
    ("(?<=[бвгдзклмнпрстфх])(?=[еёиюяЕЁИЮЯ])", "ь"),
    ("[сз](?=[тд]ь)|н(?=[тд]ь|[чщ])", lambda letter: letter[0] + "ь"),
    ("и(?<=[жшц]и)|е(?<=[жшц]е)(?!$)", "ы"),
    ("И(?<=[жшц]И)", "Ы"),
    # An unstressed а or я after a soft consonant is a schwa only in an ending.
    (f"[ая](?<=[ьйчщ].)(?=.*[{VOWELS.upper()}])|[еэё](?!$)", "и"),
    (f"[ао](?:(?<=\n.)|(?=[^\n{VOWELS}]*[{VOWELS.upper()}]))", "ɐ"),
)
_LETTERS = "б b в v г ɡ д d ж ʐ з z й j к k л l м m н n п p р r с s т t ф f х x ц ts ч tɕ ш ʂ щ ɕː"
_WEAK = "а ə о ə я ə ɐ ɐ е e э e ё o и ɪ ы ɨ у ʊ ю ʊ"
_STRESSED = "А ˈa Я ˈa О ˈo Ё ˈo Е ˈe Э ˈe И ˈi Ы ˈɨ У ˈu Ю ˈu"
_PAIRS = f"{_LETTERS} {_WEAK} {_STRESSED}".split()
_SOUNDS = str.maketrans(
    {letter: f" {sound}" for letter, sound in zip(_PAIRS[::2], _PAIRS[1::2], strict=True)} | {"ь": "ʲ"}
)


def transcribe(words: Sequence[str]) -> list[str]:
    """The phonemes of words whose only capital is their stressed vowel, with a space around each phoneme."""
    return [word.translate(_SOUNDS).lstrip("ʲ") + " " for word in _SPOKEN(words)]
