"""The disputed texts as a report shows them: each verdict with its evidence, its parallels, and links to its lines."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from versestore.pages.poems import MOST_LINES, Reader, scanned_poems
from versestore.pages.words import feature_words
from versestore.report.study import Study
from versestore.searching.phrases import SharedPhrases, shared_phrases
from versestore.store import Store
from versestore.stylometry.attribution.corpus import Corpus
from versestore.stylometry.attribution.disputed import Disputed
from versestore.stylometry.attribution.judge import NOT_JUDGED

Row = dict[str, Any]
LONGEST_EXAMPLE = 120


def reader_of(store: Store, disputed: Sequence[Disputed], unit: str) -> Reader:
    """Hold as many texts as a page has room for, from the shortest."""
    by_size = sorted(disputed, key=lambda text: text.lines)
    totals = accumulate(text.lines for text in by_size)
    held = [text for text, total in zip(by_size, totals, strict=True) if total <= MOST_LINES]
    poems = scanned_poems(store, {poem_id for text in held for poem_id in text.poem_ids})
    return Reader(poems.values(), partial=len(held) < len(disputed), unit=unit)


def text_rows(
    store: Store, study: Study, corpus: Corpus, disputed: Sequence[Disputed], empty: Sequence[str], reader: Reader
) -> list[Row]:
    """A row for each disputed text, and for each of the `empty` ones, which had nothing to store."""
    evidence = defaultdict(list)
    for row in study.evidence.to_pylist():
        words = feature_words(row["family"], row["feature"], reader.unit)
        lines = reader.add(f"{row['name']}: {words}", row["poem_ids"], row["line_nos"])
        found = {"words": words, "address": reader.link(lines), **_shorter_example(row, reader)}
        evidence[row["poem_id"], row["name"]].append(row | found)
    phrases, rows = _shared_phrases(store, corpus, disputed), []
    blank = dict.fromkeys([*study.verdicts.column_names, "address", "work", "evidence", "shared"])
    for text, row in zip(disputed, study.verdicts.to_pylist(), strict=True):
        key = text.poem_id, text.name
        # That command needs a model file, and the page has the plot itself.
        row["note"] = (row["note"] or "").partition(" `versestore rolling`")[0]
        found = {"address": address_of(text, reader), "evidence": evidence[key], "shared": phrases.get(key)}
        rows.append(row | found | {"work": text.work})
    return rows + [
        blank | {"name": name, "lines": 0, "verdict": NOT_JUDGED, "note": "It has no text."} for name in empty
    ]


def _shorter_example(row: Row, reader: Reader) -> Row:
    """A long sentence buries its feature, so the shortest that has it is quoted."""
    if len(row["example"]) <= LONGEST_EXAMPLE or row["poem_ids"][0] not in reader.poems:
        return {}
    places = zip(row["poem_ids"], row["line_nos"], strict=True)
    lines = [(reader.poems[poem].lines["text"][number - 1], number) for poem, number in places]
    return dict(zip(("example", "example_no"), min(lines, key=lambda line: len(line[0])), strict=True))


def window_rows(study: Study, reader: Reader) -> list[Row]:
    """Each window along the long works, with the address of its lines."""
    if study.rolling is None:
        return []
    ids = {poem.title: poem.id for poem in reader.poems.values()}
    lines: dict[str, list[tuple[int | None, int]]] = defaultdict(list)
    for scene in study.rolling.tables["scenes"].to_pylist():
        size = scene["last_line"] - scene["first_line"] + 1
        lines[scene["work"]] += [(ids.get(scene["name"]), number) for number in range(1, size + 1)]
    windows: list[Row] = study.rolling.table.to_pylist()
    for row in windows:
        first, last = row["first_line"], row["last_line"]
        heading = f"{row['work']}, {reader.unit}s {first:,} to {last:,}"
        row["address"] = reader.link(reader.add(heading, *zip(*lines[row["work"]][first - 1 : last], strict=True)))
    return windows


def address_of(text: Disputed, reader: Reader) -> str | None:
    """Where the whole text is read, if the page holds it."""
    if not reader.poems.keys() >= set(text.poem_ids):
        return None
    if len(text.poem_ids) == 1 and text.speaker is None:
        return f"#poem-{text.poem_id}"
    lines = [
        (poem.id, number)
        for poem in map(reader.poems.__getitem__, text.poem_ids)
        for at, number in enumerate(poem.lines["no"])
        if text.speaker is None or poem.lines["speaker"][at] == text.speaker
    ]
    return reader.link(reader.add(text.name, *zip(*lines, strict=True)))


def _shared_phrases(store: Store, corpus: Corpus, disputed: Sequence[Disputed]) -> dict[tuple[int, str], SharedPhrases]:
    # A speaker has only part of each scene, and phrases are sought in whole poems.
    compared = [text for text in disputed if not text.obstacle and text.speaker is None]
    candidates = defaultdict(list)
    for poem in corpus.poems:
        candidates[poem.author].append(poem.poem_id)
    found = shared_phrases(store, candidates, [text.poem_ids for text in compared]) if compared else []
    return {(text.poem_id, text.name): shared for text, shared in zip(compared, found, strict=True)}
