"""Joins the short lines into which an edition breaks a verse that speakers share.

No tagger has run yet, so syllables are counted from the spelling. The play's own full lines, which all have about the
same length, show what to take off for silent letters and elisions. So the count needs no knowledge of the language.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import exp, log, sqrt, tau
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.corpus.intake.poems import split_lines
from versestore.plugin import Poem, PoemGroup, Source

Floats = NDArray[np.float64]

MOST_PARTS = 4
LEAST_FULL_LINES = 4
OWN_NORM_LINES = 20
"""A scene with this many full lines may have another metre than its play."""
# In syllables: the least that a count is off by, and, as a share of the line, the most in verse that has a metre.
LEAST_SPREAD = 0.75
MOST_SPREAD = 0.13
# How common it is for a line to stay short, and for a verse to go on in the next speech or after a full stop.
SHORT = 0.2
SHARED = {"speech": 0.3, "stop": 0.1}

_VOWELS = "aeiouyàáâãäåæèéêëěìíîïòóôõöøœùúûüůýαεηιουωάέήίόύώаеёиоуыэюяіїєѣѵąęőű"
# Arrow is slow to compile Unicode classes, so these read a text in which a full stop stands for every mark.
_LETTER, _VOWEL, _CONSONANT, _END = "[^. ]", f"[{_VOWELS}]", f"[^. {_VOWELS}]", "(?:[. ]|$)"
_CUES = (
    rf"{_VOWEL}{_CONSONANT}+e{_END}",
    rf"{_VOWEL}{_CONSONANT}+es{_END}",
    rf"{_VOWEL}{_CONSONANT}+ed{_END}",
    rf"{_CONSONANT}[lr]es?{_END}",
    rf"{_VOWEL}u{_VOWEL}",
    rf"{_VOWEL}u{_VOWEL}{_LETTER}",
    rf"{_VOWEL}[. ]+h?{_VOWEL}",
    rf"{_VOWEL}{_VOWEL}",
    rf"(?:^| )v{_CONSONANT}",
    rf"{_VOWEL}{_CONSONANT}+e{_CONSONANT}+{_VOWEL}",
)
_SCENE_TITLE = re.compile(r"[1-5]\.\d{1,2}|act\b.*\bscene\b.*", re.IGNORECASE)
_STOP = re.compile(r"""[.!?…:;—–-]["'”’»)\] ]*$""")


def with_shared_lines(read: Iterable[Poem | PoemGroup], source: Source) -> Iterator[Poem | PoemGroup]:
    """What a reader returns, with the shared verses of its plays joined."""
    for play, found in groupby(read, lambda poem: None if source.verbatim else _unmarked_play(poem)):
        if play is None:
            yield from found
            continue
        scenes = [scene for scene in found if isinstance(scene, Poem)]
        texts = [split_lines(scene.text) for scene in scenes]
        for scene, (lines, stanzas), starts in zip(scenes, texts, _verse_starts(scenes, texts), strict=True):
            if len(starts) < len(lines):
                source.notes.append("short lines were joined into shared verses. --verbatim keeps them apart")
            yield _joined(scene, lines, stanzas, starts) if len(starts) < len(lines) else scene


def is_scene(work: str | None, title: str | None, meta: Mapping[str, Any], speakers: Iterable[object] | None) -> bool:
    """Whether a poem has speakers, or is numbered as the scenes of a play are."""
    return any(speakers or ()) or bool(work and ("scene" in meta or _SCENE_TITLE.fullmatch(str(title))))


def _unmarked_play(poem: Poem | PoemGroup) -> str | None:
    """The play of a scene whose source says nothing about shared lines. Annotation would tie it to its lines."""
    if isinstance(poem, PoemGroup) or poem.kind != "verse" or poem.shared is not None:
        return None
    if is_scene(poem.work, poem.title, poem.meta, poem.speakers) and not any(map(any, poem.annotation.values())):
        return poem.work or ""
    return None


def _verse_starts(scenes: Sequence[Poem], texts: Sequence[tuple[list[str], list[int]]]) -> Iterator[Sequence[int]]:
    """For each scene, the lines that begin a verse."""
    syllables, full = _syllables([line for lines, _ in texts for line in lines])
    end = 0
    for scene, (lines, stanzas) in zip(scenes, texts, strict=True):
        span, end = slice(end, end + len(lines)), end + len(lines)
        regular = syllables[span][full[span]] if full[span].sum() >= OWN_NORM_LINES else syllables[full]
        marks_fit = all(len(marks) == len(lines) for marks in (scene.speakers, scene.labels) if marks)
        if len(regular) < LEAST_FULL_LINES or not marks_fit:
            yield range(len(lines))
            continue
        norm = float(np.median(regular))
        spread = float(np.quantile(np.abs(regular - norm), 0.68))
        if norm < 6 or spread > MOST_SPREAD * norm:
            yield range(len(lines))
        else:
            yield _likeliest(syllables[span].tolist(), _chances(scene, lines, stanzas), norm, max(spread, LEAST_SPREAD))


def _syllables(lines: list[str]) -> tuple[Floats, NDArray[np.bool_]]:
    """An estimate for each line, and whether it is long enough to be a whole verse."""
    text = pc.replace_substring_regex(pc.utf8_lower(pa.array(lines, pa.string())), r"[^\pL ]", ".")
    letters, vowels, *cues = (
        np.asarray(pc.count_substring_regex(text, x), float) for x in (_LETTER, f"{_VOWEL}+", *_CUES)
    )
    full = letters > 0.75 * np.quantile(np.append(letters, 0), 0.75)
    if not full.any():
        return vowels, full
    counts = np.column_stack(cues)
    centred = counts[full] - counts[full].mean(axis=0)
    # The penalty keeps a few lines from teaching much.
    weights = np.linalg.solve(centred.T @ centred + 3 * np.eye(len(cues)), centred.T @ vowels[full])
    return np.maximum(vowels - counts @ weights.clip(-1, 1), np.minimum(vowels, 1)), full


def _chances(scene: Poem, lines: list[str], stanzas: list[int]) -> list[float]:
    """For each line, the chance that it goes on from the one before, were their lengths unknown."""
    turns: Sequence[object] = scene.speakers if scene.speakers and any(scene.speakers) else stanzas
    if len(set(turns)) > 1 or turns is scene.speakers:
        return [0, *(SHARED["speech"] * (turns[at] != turns[at - 1]) for at in range(1, len(lines)))]
    return [0, *(SHARED["stop"] * bool(_STOP.search(line[-6:])) for line in lines[:-1])]


def _likeliest(syllables: list[float], chances: list[float], norm: float, spread: float) -> list[int]:
    """The division into verses under which the lengths are likeliest: near the norm, or else any shorter one."""
    best: list[tuple[float, int]] = [(0, 0)]
    for end in range(1, len(syllables) + 1):
        options, length, prior = [], 0.0, 1.0
        for start in range(end - 1, max(end - MOST_PARTS, 0) - 1, -1):
            length += syllables[start]
            likelihood = prior * exp(-(((length - norm) / spread) ** 2) / 2) / (spread * sqrt(tau))
            likelihood += SHORT / norm * (start == end - 1)
            options.append((best[start][0] + log(likelihood + 1e-300), start))
            prior *= chances[start] / norm
            # A line with no words is a lost verse.
            if not (prior and syllables[start] and syllables[start - 1]):
                break
        best.append(max(options))
    starts = [len(syllables)]
    while starts[-1]:
        starts.append(best[starts[-1]][1])
    return starts[:0:-1]


def _joined(scene: Poem, lines: list[str], stanzas: list[int], starts: Sequence[int]) -> Poem:
    spans = list(pairwise([*starts, len(lines)]))
    verses = groupby(spans, lambda span: stanzas[span[0]])
    return replace(
        scene,
        text="\n\n".join("\n".join(" ".join(lines[start:end]) for start, end in stanza) for _, stanza in verses),
        annotation={},
        speakers=scene.speakers and [scene.speakers[at] for at in starts],
        labels=scene.labels and [scene.labels[at] for at in starts],
        shared=[end - start > 1 for start, end in spans],
    )
