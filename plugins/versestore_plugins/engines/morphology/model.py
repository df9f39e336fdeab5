"""A trained model of one language, and its file: a NumPy archive of plain arrays, which holds no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import UPOS, VersestoreError
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.morphology.features import Tokens, type_features
from versestore_plugins.engines.morphology.lemmas import Lemmatiser
from versestore_plugins.engines.morphology.tags import TAG_IDS
from versestore_plugins.engines.morphology.vocabulary import looked_up
from versestore_plugins.engines.morphology.weights import SCALE, Scores, TagWeights
from versestore_plugins.engines.morphology.words import LONGEST_WORD

FORMAT = 1
"""Raise it when the features change, since weights are of no use with other features."""

_SURE = 6 * SCALE
_PUNCT = TAG_IDS["PUNCT"]


def doubtful(tokens: Tokens, scores: Scores) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The best tag of each token, and the tokens whose second best comes near it."""
    best = scores.argmax(axis=1)
    near = scores > np.take_along_axis(scores, best[:, None], axis=1) - _SURE
    counts = np.bitwise_count(near.view(np.uint64))
    return best, np.flatnonzero((counts[:, 0] + counts[:, 1] > 1) & ~tokens.is_punctuation)


def _type_scores(spellings: Entries, weights: TagWeights, lang: str) -> Scores:
    return weights.scores(type_features(spellings, lang))


def _lemmas(spellings: Entries, lemmatiser: Lemmatiser, tag: str) -> pa.Array:
    found = map(lemmatiser.lemma, spellings.texts(), looked_up(spellings, lemmatiser.lang), repeat(tag))
    return pa.array(list(found), pa.string())


@dataclass
class MorphologyModel:
    """Tags in two passes: from the words, and then, where in doubt, from the tags around."""

    first: TagWeights
    second: TagWeights
    lemmatiser: Lemmatiser

    @classmethod
    def untrained(cls, lang: str) -> "MorphologyModel":
        return cls(TagWeights.empty(), TagWeights.empty(), Lemmatiser(lang))

    @property
    def lang(self) -> str:
        return self.lemmatiser.lang

    def first_scores(self, tokens: Tokens) -> Scores:
        scores = tokens.spellings.lower().each(_type_scores, self.first, self.lang).take(tokens.ids, axis=0)
        scores += self.first.scores(tokens.context_features())
        return scores

    def tag_ids(self, tokens: Tokens) -> NDArray[np.intp]:
        scores = self.first_scores(tokens)
        best, at = doubtful(tokens, scores)
        revised = scores[at] + self.second.scores(tokens.tag_features(scores, best, at))
        best[at] = revised.argmax(axis=1)
        best[tokens.is_symbol] = TAG_IDS["SYM"]
        best[tokens.is_punctuation] = _PUNCT
        return best

    def tag(self, lines: pa.Table) -> pa.Table:
        """The columns `upos` and `lemmas` for a batch."""
        tokens = Tokens(lines, self.lang)
        tags = self.tag_ids(tokens)
        columns = {"upos": pa.array(UPOS).take(tags), "lemmas": self._lemmas(tokens, tags)}
        return pa.table({name: tokens.forms.per_token(values) for name, values in columns.items()})

    def _lemmas(self, tokens: Tokens, tags: NDArray[np.intp]) -> pa.Array:
        spellings = tokens.spellings
        # Capitals matter only to a name, and to what is its own lemma.
        is_long = np.asarray(pc.utf8_length(spellings.words)) > LONGEST_WORD
        uncased = Entries(spellings.lexicon, np.where(is_long, spellings.rows, spellings.lower().rows))
        used = np.zeros((len(UPOS), len(is_long)), bool)
        used[tags, tokens.ids] = True
        lemmas = [
            (spellings if tag in ("PROPN", "PUNCT") else uncased)[types].each(_lemmas, self.lemmatiser, tag)
            for tag, types in zip(UPOS, map(np.flatnonzero, used), strict=True)
        ]
        places = np.zeros(used.size, np.int32)
        places[np.flatnonzero(used)] = np.arange(np.count_nonzero(used))
        return pa.concat_arrays(lemmas).take(places[tags * len(is_long) + tokens.ids])

    def to_bytes(self) -> bytes:
        lemmatiser = self.lemmatiser
        header = {name: getattr(lemmatiser, name) for name in ("lang", "prefixes", "capitalised", "rules")}
        endings = [(key, rule) for key, rules in sorted(lemmatiser.endings.items()) for rule in rules]
        tables = {"endings": endings, "exceptions": sorted(lemmatiser.exceptions.items())}
        tables["trusted"] = sorted(lemmatiser.trusted.items())
        file = io.BytesIO()
        np.savez_compressed(
            file,
            allow_pickle=False,
            header=np.frombuffer(json.dumps({"format": FORMAT, **header}).encode(), np.uint8),
            first_keys=self.first.keys,
            first_rows=self.first.rows,
            second_keys=self.second.keys,
            second_rows=self.second.rows,
            known=np.array(sorted(lemmatiser.known), np.uint32),
            **{name: np.array(pairs, np.uint32).reshape(-1, 2).T.copy() for name, pairs in tables.items()},
        )
        return file.getvalue()

    @classmethod
    def load(cls, path: Path) -> "MorphologyModel":
        with _archive(path) as file:
            header = json.loads(file["header"].tobytes())
            if header["format"] != FORMAT:
                raise VersestoreError(f"{path} was made by another version of versestore. Train it again.")
            endings: dict[int, tuple[int, ...]] = {}
            for key, rule in zip(*file["endings"].tolist(), strict=True):
                endings[key] = (*endings.get(key, ()), rule)
            lemmatiser = Lemmatiser(
                header["lang"],
                header["prefixes"],
                header["capitalised"],
                [(front, back, ending) for front, back, ending in header["rules"]],
                endings,
                dict(zip(*file["exceptions"].tolist(), strict=True)),
                dict(zip(*file["trusted"].tolist(), strict=True)),
                set(file["known"].tolist()),
            )
            first, second = (TagWeights(file[f"{name}_keys"], file[f"{name}_rows"]) for name in ("first", "second"))
        return cls(first, second, lemmatiser)


@contextmanager
def _archive(path: Path) -> Iterator[Any]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            yield archive
    except OSError as error:
        raise VersestoreError(f"Cannot read the model {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, EOFError) as error:
        raise VersestoreError(f"{path} is not a model made by `versestore retrain`, or it is damaged.") from error
