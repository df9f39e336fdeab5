"""The store that an ingest reads from and writes to."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path

from versestore.corpus.intake.identity import Matcher, StoredPoem
from versestore.corpus.intake.inheriting import hand_on, texts_of
from versestore.corpus.intake.planning import Change
from versestore.corpus.intake.writing import PoemWriter, mark_replaced, merge_doubles, shelve
from versestore.runtime.files import check_output
from versestore.session import changing
from versestore.store import Store, StoreLike, open_store
from versestore.store.corrections import warn_of_orphans
from versestore.store.results import among


class Target:
    """The store. One that does not exist yet is made only when there is a poem to put into it."""

    def __init__(self, store: StoreLike, stack: ExitStack, dry_run: bool) -> None:
        self._store, self._stack, self._dry_run = store, stack, dry_run
        self._path = store.path if isinstance(store, Store) else Path(store).expanduser()
        self.opened: Store | None = None
        self.has_poems = self._rewrote = False
        self._writer: PoemWriter | None = None
        self._added: list[StoredPoem] = []
        self._before: dict[int, list[str]] = {}
        """The old lines of the poems that change, if anyone has worked on the store."""
        if isinstance(store, Store) or Path(store).expanduser().exists():
            self.opened = stack.enter_context(open_store(store) if dry_run else changing(store))
        else:
            check_output(store)

    def context(self, afresh: bool) -> tuple[set[str], set[Path]]:
        """The authors that the store knows, and the folders that are the user's own and so no author's."""
        if afresh:
            return set(), {Path.home()}
        rows = self.opened.rows("SELECT author FROM _poems UNION SELECT author FROM poems") if self.opened else []
        return {author for (author,) in rows}, {Path.home(), *([self._path.absolute().parent] if self._path else [])}

    def chosen_for(self) -> set[str]:
        """The corpora that have taggers or settings of their own."""
        query = "SELECT corpus FROM _choices UNION SELECT corpus FROM _settings"
        return {corpus for (corpus,) in self.opened.rows(query)} if self.opened else set()

    def with_edited_authors(self, poem_ids: Collection[int]) -> list[str]:
        """The source ids of those poems whose author is not the one that their files give."""
        edited = f"SELECT poem_id FROM _metadata_edits WHERE field = 'author' AND {among(poem_ids)}"
        query = f"""
            SELECT _poems.source_id FROM _poems JOIN poems USING (poem_id)
            WHERE poem_id IN ({edited}) AND poems.author IS DISTINCT FROM _poems.author ORDER BY poem_id
        """
        return [name for (name,) in self.opened.rows(query)] if self.opened and poem_ids else []

    def write(self, changes: Sequence[Change], matcher: Matcher) -> None:
        self.has_poems |= bool(changes)
        if changes and not self._dry_run:
            self.opened = self.opened or self._stack.enter_context(changing(self._store, create=True))
            if self._writer is None:
                merge_doubles(self.opened, matcher.doubles)
                self._writer = PoemWriter(self.opened)
            if matcher.worked_on:
                self._added += [change.new for change in changes if change.action == "added"]
                changed = [x.new.poem_id for x in changes if x.old and x.old.text_digest != x.new.text_digest]
                self._before |= texts_of(self.opened, changed) if changed else {}
            self._writer.add(changes)
            self._rewrote |= any(change.old and change.new_lines for change in changes)

    def release(self, parts: set[str]) -> set[str]:
        """Delete the part files that no poem waits in, and return the rest."""
        needed = {change.entry.part for change in self._writer.waiting} if self._writer else set()
        for part in parts - needed:
            Path(part).unlink()
        return needed

    def finish(self, leaving: Collection[int], replaced: Collection[int], worked_on: Collection[int]) -> Store | None:
        """Write what waits, and shelve the poems that are `leaving`. Returns the store, if it is written to."""
        if not self._writer:
            return None
        self._writer.flush()
        with (store := self._writer.store).transaction():
            if gone := {*leaving}.intersection(worked_on):
                self._before |= texts_of(store, gone)
            shelve(store, leaving)
            mark_replaced(store, {*replaced}.difference(leaving))
            if self._before or self._added:
                hand_on(store, self._before, worked_on, self._added)
        if self._rewrote:
            warn_of_orphans(store)
        return store
