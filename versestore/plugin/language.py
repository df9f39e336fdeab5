"""A language: a few facts, and a package that holds its rules and models."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from versestore.plugin.typography import word_key
from versestore.registry import registry


@dataclass(frozen=True)
class Language:
    """All that is particular to a language. One with no `package` is a stub, which a plugin may replace."""

    name: str
    """The code in `poems.lang`, such as `cs`."""
    aliases: tuple[str, ...] = ()
    """Other names for it, in lower case, the English one first."""
    code_page: str = "cp1252"
    """The Windows encoding of its text files."""
    common_words: frozenset[str] = frozenset()
    """Frequent function words. If simplemma has no dictionary of it, they tell its texts from nonsense."""
    package: str | None = None
    """The package with its modules of rules and its `models` folder: `__name__`, in that package's `__init__.py`."""
    script: str = "LATIN"
    """Its alphabet, as the Unicode names of its letters begin."""
    voice: str = ""
    """espeak's name for it, if that is not its code."""
    consonant_words: str = ""
    """The consonants that are words by themselves, as Polish w is."""
    clipped_start: str = "(?!)"
    """A pattern of the words before which an apostrophe is no quotation mark, such as tis."""
    clipped_end: str = "(?!)"
    """The same for an apostrophe after the word, such as tho."""
    may_be_clipped: str = ".*"
    """The other words that can end in an apostrophe."""
    between_words: str = "(?!)"
    """A pattern of the apostrophes that stand between two words with no space, as in l'amour. It matches the `'`."""
    stress_marks: str = "(?!)"
    """A pattern of the accented letters that mark a stress. An accent that makes no letter always does."""
    initial_stress: bool = False
    """Whether stress always opens the word."""
    assonance: bool = False
    """Whether whole poems rhyme by their vowels alone."""
    counts_to_last_stress: bool = False
    """Whether its metrics ignores how many syllables follow a line's last stress."""

    @property
    def title(self) -> str:
        """Its English name, or else its code."""
        return self.aliases[0].title() if self.aliases else self.name

    @property
    def folder(self) -> Path | None:
        """Where its package lies."""
        return Path(import_module(self.package).__path__[0]) if self.package else None

    def model(self, name: str) -> Path | None:
        """The file `models/NAME.npz` of its folder, if there is one."""
        return path if self.folder and (path := self.folder / "models" / f"{name}.npz").is_file() else None

    def has(self, part: str) -> bool:
        """Whether its package has the module `part`. This does not import it."""
        return self.package is not None and _exists(f"{self.package}.{part}")

    def rules(self, part: str) -> Any:
        """`RULES` of its module `part`, or None. The module is imported only now, so commands stay quick to start."""
        return import_module(f"{self.package}.{part}").RULES if self.has(part) else None

    def spelling_keys(self, words: Sequence[str]) -> list[str]:
        """A key for each word, shared by its old and modern spellings. Give many distinct words at once.

        Keys are for counting and need not be words. Forms that an author chooses, such as hath and has, stay apart.
        """
        keys, spelling = [word_key(word) for word in words], self.rules("spelling")
        return spelling.neutral(keys) if spelling else keys


@cache
def _exists(module: str) -> bool:
    return find_spec(module) is not None


def find_language(code: str) -> Language:
    """The installed language of a code, or else a stub that knows nothing."""
    return registry().items["language"].get(code.partition("-")[0]) or Language(code)


def languages_with(part: str) -> tuple[str, ...]:
    """The codes of the installed languages whose package has the module `part`."""
    return tuple(sorted(code for code, language in registry().items["language"].items() if language.has(part)))
