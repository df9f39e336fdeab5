"""The store that an ingest reads from and writes to."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from versestore.corpus.intake.planning import Change
from versestore.corpus.intake.writing import Writer, mark_replaced, merge_doubles
from versestore.files import check_output
from versestore.session import changing
from versestore.store import Store, StoreLike, open_store
from versestore.store.corrections import warn_of_orphans


class Target:
    """The store. One that does not exist yet is made only when there is a poem to put into it."""

    def __init__(self, store: StoreLike, stack: ExitStack, dry_run: bool) -> None:
        self._store, self._stack, self._dry_run = store, stack, dry_run
        self._path = store.path if isinstance(store, Store) else Path(store).expanduser()
        self.opened: Store | None = None
        self.has_poems = self._rewrote = False
        self._writer: Writer | None = None
        if isinstance(store, Store) or Path(store).expanduser().exists():
            self.opened = stack.enter_context(open_store(store) if dry_run else changing(store))
        else:
            check_output(store)

    def context(self) -> tuple[set[str], set[Path]]:
        """The authors that the store knows, and the folders that are the user's own and so no author's."""
        rows = self.opened.rows("SELECT author FROM _poems UNION SELECT author FROM poems") if self.opened else []
        return {author for (author,) in rows}, {Path.home(), *([self._path.absolute().parent] if self._path else [])}

    def write(self, changes: Sequence[Change], doubles: Mapping[int, int]) -> None:
        self.has_poems |= bool(changes)
        if changes and not self._dry_run:
            self.opened = self.opened or self._stack.enter_context(changing(self._store, create=True))
            if self._writer is None:
                merge_doubles(self.opened, doubles)
                self._writer = Writer(self.opened)
            self._writer.add(changes)
            self._rewrote |= any(change.old and change.new_lines for change in changes)

    def release(self, parts: set[str]) -> set[str]:
        """Delete the part files that no poem waits in, and return the rest."""
        needed = {change.entry.part for change in self._writer.waiting} if self._writer else set()
        for part in parts - needed:
            Path(part).unlink()
        return needed

    def finish(self, table_origins: set[str], replaced: Sequence[int]) -> None:
        if self._writer:
            self._writer.flush()
            mark_replaced(self._writer.store, replaced)
            self._writer.store.protect(table_origins)
            if self._rewrote:
                warn_of_orphans(self._writer.store)
