"""Hands a person's edits and corrections on to the poems that now hold the text that they were made for."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from versestore.corpus.intake.identity import StoredPoem
from versestore.corpus.intake.likeness import FEWEST_HELD, word_pairs
from versestore.store import Store
from versestore.store.anchors import kept_texts, match_lines
from versestore.store.results import among
from versestore.store.runs import settle

log = logging.getLogger(__name__)


def texts_of(store: Store, poem_ids: Iterable[int]) -> dict[int, list[str]]:
    query = f"SELECT poem_id, list(text ORDER BY line_no) FROM _lines WHERE {among(poem_ids)} GROUP BY ALL ORDER BY 1"
    return dict(store.rows(query))


def hand_on(store: Store, before: Mapping[int, list[str]], worked_on: Collection[int], added: list[StoredPoem]) -> None:
    """`before` has the old lines of the poems that were changed or shelved, such as those that were cut or joined."""
    edits: dict[int, dict[str, str | None]] = defaultdict(dict)
    for poem_id, field, value in store.rows("FROM _metadata_edits WHERE field != 'is_duplicate'"):
        edits[poem_id][field] = value
    had = {(poem_id, field) for poem_id, edited in edits.items() for field in edited}
    now = texts_of(store, before)
    losers = defaultdict(list)
    for poem_id in before.keys() & worked_on:
        lost = _pairs(before[poem_id]) - _pairs(now.get(poem_id, []))
        for pair in lost if len(lost) >= FEWEST_HELD else ():
            losers[pair].append(poem_id)
    sizes = Counter(poem_id for poem_ids in losers.values() for poem_id in poem_ids)
    for heir, lines in texts_of(store, [*now, *(poem.poem_id for poem in added)] if losers else []).items():
        gained = (pairs := _pairs(lines)) - _pairs(before.get(heir, []))
        for donor, shared in Counter(donor for pair in gained for donor in losers.get(pair, ())).most_common():
            if shared >= FEWEST_HELD and 2 * shared >= min(sizes[donor], len(gained)):
                _move_corrections(store, donor, now.get(donor, []), heir, lines)
                if 2 * shared > len(pairs):
                    opens = donor not in now and lines[0] == before[donor][0]
                    edits[heir] = {name: x for name, x in edits[donor].items() if name != "title" or opens} | edits[
                        heir
                    ]
    if added and edits:
        _from_their_works(store, edits, [poem.poem_id for poem in added if poem.work and not edits[poem.poem_id]])
    new = [
        (poem_id, *edit)
        for poem_id, edited in edits.items()
        for edit in edited.items()
        if (poem_id, edit[0]) not in had
    ]
    if new:
        store.insert("_metadata_edits", new)
        store.touch()
        count = len({row[0] for row in new})
        log.info("Poems that took your edits from the poem or the work that they are a part of: %d.", count)


def _pairs(lines: list[str]) -> set[int]:
    return word_pairs("\n".join(lines)) if lines else set()


def _move_corrections(store: Store, donor: int, left: list[str], heir: int, lines: list[str]) -> None:
    for (_, version), kept in kept_texts(store, [donor]).items():
        moved = sorted(match_lines(kept, lines).keys() - match_lines(kept, left).keys())
        of_donor = f"poem_id = {donor} AND text_hash = $1"
        if moved and store.value(
            f"UPDATE _corrections SET poem_id = {heir} WHERE {of_donor} AND line_no IN {moved}", [version]
        ):
            store.db.execute(f"DELETE FROM _kept_lines WHERE poem_id = {heir} AND text_hash = $1", [version])
            store.db.execute(
                f"INSERT INTO _kept_lines SELECT * REPLACE ({heir} AS poem_id) FROM _kept_lines WHERE {of_donor}",
                [version],
            )
            store.db.execute(f"""
                UPDATE _undoings SET poem_id = {heir}
                WHERE correction_id IN (SELECT correction_id FROM _corrections WHERE poem_id = {heir})
            """)
            for (layer,) in store.rows(f"SELECT layer FROM _results WHERE poem_id = {heir} AND chosen"):
                settle(store, layer, [heir])


def _from_their_works(store: Store, edits: dict[int, dict[str, str | None]], added: list[int]) -> None:
    """A new part of a work takes each edit that all the rest of its scene, or else of its work, has in that file."""
    files = f"origin IN (SELECT origin FROM _poems WHERE {among(added)})"
    poems = list(map(StoredPoem._make, store.rows(f"SELECT {', '.join(StoredPoem._fields)} FROM _poems WHERE {files}")))
    groups: dict[object, list[StoredPoem]] = defaultdict(list)
    new = set(added)

    def keys(poem: StoredPoem) -> tuple[object, object]:
        return (poem.origin, poem.work, poem.title, str(poem.meta)), (poem.origin, poem.work)

    def unedited(poem: StoredPoem, field: str) -> object:
        return (poem.meta or {}).get(field[5:]) if field.startswith("meta.") else getattr(poem, field, None)

    for poem in poems:
        for key in keys(poem) if poem.poem_id not in new else ():
            groups[key].append(poem)
    for poem in (poem for poem in poems if poem.poem_id in new):
        if others := next(filter(None, map(groups.get, keys(poem))), None):
            edits[poem.poem_id] = {
                field: value
                for field, value in edits[others[0].poem_id].items()
                if field != "title"
                and all((field, value) in edits[x.poem_id].items() for x in others)
                and unedited(poem, field) == unedited(others[0], field)
            }
