"""Suggests and merges spellings of one author's name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import combinations

import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.session import changing
from versestore.store import Store, StoreLike, open_store

PARTICLES = frozenset(("von", "van", "vom", "zu", "zur", "der", "de", "del", "la", "las", "los", "z", "ze", "y"))
LEAST_LIKENESS = 0.85

_SUGGESTIONS = pa.schema([("spelling", pa.string()), ("merge_into", pa.string()), ("reason", pa.string())])


def authors(store: StoreLike) -> pa.Table:
    """Each author's year of birth, poems and lines, and the spellings merged into the name."""
    with open_store(store) as opened:
        return opened.query("""
            SELECT author, min(born) AS born, count(*) AS poems, sum(line_count)::BIGINT AS lines,
                   (SELECT list(spelling ORDER BY spelling) FROM _author_merges WHERE merged_into = author) AS merged
            FROM poems WHERE author IS NOT NULL GROUP BY author ORDER BY author
        """)


def suggest_merges(store: StoreLike) -> pa.Table:
    """Pairs of names that may be one person's, the rarer first. Nothing is changed."""
    known = sorted(authors(store).to_pylist(), key=lambda row: row["lines"])
    words = [_words(row["author"]) for row in known]
    # Only names with the same words, or with surnames that begin alike, are compared.
    groups: dict[str | tuple[str, ...], list[int]] = defaultdict(list)
    for index, name in enumerate(words):
        if name:
            groups[name[-1][:2]].append(index)
            groups[tuple(sorted(name))].append(index)
    rows = []
    for a, b in sorted({pair for group in groups.values() for pair in combinations(group, 2)}):
        years = known[a]["born"], known[b]["born"]
        if (None in years or years[0] == years[1]) and (reason := _reason(words[a], words[b])):
            rows.append({"spelling": known[a]["author"], "merge_into": known[b]["author"], "reason": reason})
    return pa.Table.from_pylist(rows, _SUGGESTIONS)


def _words(name: str) -> list[str]:
    """The name's words without accents and particles, the surname last."""
    surname, _, forenames = re.sub(r"\(.*?\)|(?<=[a-z])(?=[A-Z])", " ", name).partition(",")
    plain = unicodedata.normalize("NFKD", f"{forenames} {surname}".casefold())
    words = re.findall(r"[^\W\d_]+", "".join(letter for letter in plain if not unicodedata.combining(letter)))
    return [word for word in words if word not in PARTICLES]


def _alike(a: str, b: str) -> bool:
    return SequenceMatcher(None, a, b).ratio() >= LEAST_LIKENESS


def _reason(a: list[str], b: list[str]) -> str | None:
    if sorted(a) == sorted(b):
        return "the same but for order, accents or particles"
    if not _alike(a[-1], b[-1]) and a[-1].replace("oe", "o") != b[-1].replace("oe", "o"):
        return None
    shorter, longer = sorted((a[:-1], b[:-1]), key=len)
    remaining = iter(longer)
    if all(
        any(word.startswith(other) or other.startswith(word) or _alike(word, other) for other in remaining)
        for word in shorter
    ):
        return "the same surname, and forenames that fit" if a[-1] == b[-1] else "nearly the same surname"
    return None


def merge_authors(store: StoreLike, into: str, spellings: Sequence[str]) -> pa.Table:
    """Show the poems of these spellings, also those ingested later, under one name. Returns that author's row."""
    if not into.strip():
        raise VersestoreError("The name to merge into is empty.")
    with changing(store) as opened:
        with opened.transaction():
            merged = dict(opened.rows("FROM _author_merges"))
            into = merged.get(into, into)
            for spelling in [spellings] if isinstance(spellings, str) else spellings:
                if spelling != into and merged.get(spelling) != into:
                    _require_author(opened, spelling)
                    opened.db.execute(
                        "UPDATE _author_merges SET merged_into = $2 WHERE merged_into = $1", [spelling, into]
                    )
                    opened.db.execute("INSERT INTO _author_merges VALUES ($1, $2)", [spelling, into])
            opened.touch()
        return _rows_of(opened, into)


def unmerge_author(store: StoreLike, spelling: str) -> pa.Table:
    """Make a merged spelling an author of its own again. Returns that author's row."""
    with changing(store) as opened:
        with opened.transaction():
            if not opened.value("DELETE FROM _author_merges WHERE spelling = $1", [spelling]):
                raise VersestoreError(f"{spelling!r} is not merged into another name in {opened}.")
            opened.touch()
        return _rows_of(opened, spelling)


def _rows_of(store: Store, name: str) -> pa.Table:
    table = authors(store)
    return table.filter(pa.array([author == name for author in table["author"].to_pylist()], pa.bool_()))


def _require_author(store: Store, name: str) -> None:
    names = authors(store)["author"].to_pylist()
    if name not in names:
        hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, names, 1))
        raise VersestoreError(f"{store} has no author {name!r}.{hint}")
