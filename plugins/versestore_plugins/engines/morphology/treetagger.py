"""Parts of speech and lemmata from TreeTagger, through treetaggerwrapper."""

import configparser
import io
import os
import re
import threading
import warnings
from collections.abc import Mapping
from functools import lru_cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.plugin import Context, Tagger, VersestoreError, WordTypes, find_language, languages_with, poem_offsets
from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.morphology.tags import TAG_IDS, Tagset
from versestore_plugins.engines.speech import on_speech

# Shorter than the time after which the core gives up on a worker, which would leave the binary running.
_TIMEOUT = 20.0
# TreeTagger looks two tags back, so two full stops keep one poem from bearing on the next.
_GAP = [".", "."]
_NO_LEMMA = {"<unknown>", "@card@", "@ord@", ""}


def _home() -> Path:
    return Path(os.environ.get("TAGDIR", "")).expanduser().resolve()


@lru_cache(maxsize=1)
def _process(home: Path, parameters: str) -> Any:
    # The wrapper needs this name, which Python 3.12 removed, and its patterns draw warnings.
    vars(configparser).setdefault("SafeConfigParser", configparser.ConfigParser)
    with warnings.catch_warnings(action="ignore"):
        import treetaggerwrapper

        # It otherwise waits half a minute after the binary has died.
        treetaggerwrapper.TAGGER_TIMEOUT = -1
        # Its language only matters to its tokeniser, which is not used, and it refuses most.
        options = {"TAGLANG": "en", "TAGOPT": "-token -lemma -sgml -quiet", "TAGABBREV": os.devnull}
        return treetaggerwrapper.TreeTagger(TAGDIR=str(home), TAGPARFILE=parameters, **options)


def _ask(tokens: list[str], settings: Mapping[str, Any]) -> list[list[str]]:
    """The tag and the lemma of each token."""
    wrapper, timed_out = _process(_home(), settings["parameters"]), threading.Event()

    def give_up() -> None:
        timed_out.set()
        wrapper.tagpopen.kill()

    timer = threading.Timer(settings["timeout"], give_up)
    timer.start()
    try:
        if wrapper.tagpopen is None:
            wrapper.tag_text([], tagonly=True)  # starts the binary
            wrapper.tagoutput = io.BufferedReader(wrapper.tagoutput)  # or it would read a byte at a time
        rows = [row.split("\t") for row in wrapper.tag_text(tokens, tagonly=True)]
        if len(rows) != len(tokens) or any(len(row) != 3 for row in rows):
            raise VersestoreError("it did not give one tag and one lemma for each token")
    except Exception as error:
        _process.cache_clear()
        if wrapper.tagpopen is None:
            raise VersestoreError(f"Cannot start TreeTagger in {_home()}: {error}.") from error
        wrapper.tagpopen.kill()
        status = wrapper.tagpopen.wait()
        cause = str(error) if isinstance(error, VersestoreError) else f"it stopped with status {status}"
        cause = f"it gave no answer in {settings['timeout']:g} s" if timed_out.is_set() else cause
        raise VersestoreError(f"TreeTagger failed with {settings['parameters']}: {cause}.") from error
    finally:
        timer.cancel()
    return [row[1:] for row in rows]


def _as_one_line(spelling: str) -> str:
    """TreeTagger reads a token a line, and passes over what looks like markup."""
    return "_".join(spelling.replace("<", "‹").split()) or "_"


def _universal(answers: list[tuple[str, str]], tagset: Tagset, parameters: str) -> list[str]:
    """The UPOS of one poem's tags and lemmata, by the tag set that knows most of them."""
    sets = (tagset.upos, *tagset.other_sets)
    readings = ([tag if tag in TAG_IDS else upos(tag, lemma) for tag, lemma in answers] for upos in sets)
    best = min(readings, key=lambda tags: tags.count("X"))
    unknown = {tag for (tag, _), upos in zip(answers, best, strict=True) if upos == "X" != tag}
    if len(unknown) > 3 and best.count("X") > len(best) / 2:
        listed = ", ".join(sorted(unknown)[:4])
        raise VersestoreError(f"{parameters} has a tag set that is not known: {listed}. Use the usual parameters.")
    return best


def _lemma(lemma: str, spelling: str, tagset: Tagset) -> str:
    if lemma in _NO_LEMMA or not any(character.isalpha() for character in spelling):
        return spelling
    return tagset.notes.sub("", lemma.split("|")[0] or spelling)


class TreeTagger(Tagger):
    """The TreeTagger that is installed in the folder `TAGDIR`."""

    name = "treetagger"
    version = "2"
    requires = ("tokens",)
    provides = ("pos", "lemma")
    options = ("parameters", "timeout")

    @property
    def languages(self) -> tuple[str, ...]:  # type: ignore[override]
        return languages_with("tags")

    def unavailable(self) -> str | None:
        if not (find_spec("treetaggerwrapper") and find_spec("six")):
            return "treetaggerwrapper is not installed. Install versestore[treetagger]."
        if not os.environ.get("TAGDIR"):
            return "TAGDIR is not set. Install TreeTagger, and set TAGDIR to its folder."
        if not any((_home() / "bin" / name).is_file() for name in ("tree-tagger", "tree-tagger.exe")):
            return f"TAGDIR is {_home()}, which has no bin/tree-tagger."
        return None

    def configure(self, lang: str, options: Mapping[str, str]) -> dict[str, Any]:
        given = super().configure(lang, options)
        timeout = given.get("timeout", str(_TIMEOUT))
        if not re.fullmatch(r"\d{1,6}(\.\d+)?", timeout) or not float(timeout):
            raise VersestoreError(f"treetagger.timeout must be a number of seconds above 0, not {timeout!r}.")
        files = [_home() / "lib" / f"{find_language(lang).aliases[0]}{suffix}.par" for suffix in ("-utf8", "")]
        files = [Path(given["parameters"]).expanduser()] if "parameters" in given else files
        for file in filter(Path.is_file, files):
            settings = {"parameters": str(file.resolve()), "timeout": float(timeout)}
            _ask(_GAP, settings)  # A faulty installation fails here, once, and not on each poem.
            return settings
        raise VersestoreError(f"TreeTagger has no parameter file for {lang}: {files[-1]} does not exist.")

    def model(self, context: Context) -> str:
        path = Path(context.settings["parameters"])
        return f"{path.name}, {path.stat().st_size} bytes"

    @on_speech(line_numbers=False)
    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        forms = WordTypes(lines["forms"])
        tagset, parameters = find_language(context.lang).rules("tags"), context.settings["parameters"]
        spellings = [words.plain(form) for form in forms.types]
        sendable = [list(map(_as_one_line, tagset.pieces(spelling))) for spelling in spellings]
        sent = list(_GAP)
        poems: list[list[tuple[int, str]]] = []
        for start, end in pairwise(forms.offsets[poem_offsets(lines)].tolist()):
            poems.append([])
            for form in forms.ids[start:end].tolist():
                poems[-1].append((len(sent), spellings[form]))
                sent += sendable[form]
            sent += _GAP
        answers = _ask(sent, context.settings)
        columns: dict[str, list[str]] = {"upos": [], "xpos": [], "lemmas": []}
        for poem in poems:
            found = [(answers[place][0], _lemma(answers[place][1], spelling, tagset)) for place, spelling in poem]
            # The tag of a full stop tells the tag sets apart in the shortest poem.
            _, *tags = _universal([(answers[0][0], "."), *found], tagset, parameters)
            for (_, spelling), (tag, lemma), upos in zip(poem, found, tags, strict=True):
                columns["upos"].append("PUNCT" if words.is_punctuation(spelling) else upos)
                columns["xpos"].append(tag)
                columns["lemmas"].append(lemma)
        return pa.table({name: forms.per_token(pa.array(values, pa.string())) for name, values in columns.items()})
