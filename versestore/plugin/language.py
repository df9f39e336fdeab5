"""A language: a few facts, and a package that holds its rules and models."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from versestore.plugin.registry import registry
from versestore.plugin.typography import word_key

_RULE_SUFFIXES = (".py", ".toml", ".json", ".txt", ".csv", ".tsv", ".npz")
# Fields and files that serve reading, training and attribution, and no tagger.
_NO_RULES = ("aliases", "code_page", "package", "corpora", "training", "population", "population_prose", "held_out")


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
    onsets: str = ""
    """A pattern of the consonants that open a syllable together besides ch, tr and the like, in the letters a-z."""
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

    def identity(self) -> str:
        """A checksum of all that decides how it is annotated: these fields, and the rules and models in its folder.

        It is the same on any system, whatever line ends, blank lines and lines of comment the files have.
        """
        facts = {f.name: value for f in fields(self) if (value := getattr(self, f.name)) != f.default}
        facts = {name: value for name, value in facts.items() if name not in _NO_RULES}
        folder = self.folder
        files = {path.relative_to(folder).as_posix(): _checksum(path) for path in _rule_files(folder)} if folder else {}
        return sha256(json.dumps([facts, files], sort_keys=True, default=sorted).encode()).hexdigest()[:12]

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


def _rule_files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("[!.]*") if path.suffix in _RULE_SUFFIXES)
    return [path for path in found if path.stem not in _NO_RULES]


def _checksum(path: Path) -> str:
    status = path.stat()
    return _checksum_of(path, status.st_mtime_ns, status.st_size)


@cache
def _checksum_of(path: Path, *_: int) -> str:
    if path.suffix == ".npz":  # an archive lists the checksums of its members
        with ZipFile(path) as archive:
            content = str(sorted((member.filename, member.CRC) for member in archive.infolist())).encode()
    else:
        lines = path.read_bytes().splitlines()
        content = b"\n".join(line for line in lines if line.strip() and not line.lstrip().startswith(b"# "))
    return sha256(content).hexdigest()


@cache
def _exists(module: str) -> bool:
    return find_spec(module) is not None


_trials: dict[str, Language] = {}


def find_language(code: str) -> Language:
    """The installed language of a code, or else a stub that knows nothing."""
    return _trials.get(code) or registry().items["language"].get(code.partition("-")[0]) or Language(code)


def trial_language(language: Language) -> str:
    """A code by which `find_language` gives this language in this process, although it is not installed."""
    _trials[code := f"{language.name}-x-{len(_trials)}"] = language
    return code


def languages_with(part: str) -> tuple[str, ...]:
    """The codes of the installed languages whose package has the module `part`."""
    return tuple(sorted(code for code, language in registry().items["language"].items() if language.has(part)))
