"""Sends batches and fits to an executor, and narrows a crash or a hang down to the poems at fault."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from versestore.annotation.pipeline.chain import add_run
from versestore.annotation.pipeline.planning import Work
from versestore.annotation.pipeline.worker import KEYS, Step, Tagged, Task, fit, tag_batch, tagged_lines
from versestore.annotation.pipeline.writer import Writer
from versestore.runtime.batches import Poems, cut, pack, unpack
from versestore.runtime.errors import VersestoreError
from versestore.runtime.executor import Executor, Result
from versestore.runtime.processes import WorkerLost
from versestore.store import Store, quote_text
from versestore.store.results import among, read_lines

BATCH_LINES = 20_000
# A plugin may be slow or may hang: small batches keep its progress visible and its timeouts short.
ISOLATED_BATCH_LINES = 2_000
# These keep the workers busy while this process commits.
SPARE_BATCHES = 8
FIT_LINES = 80_000
# After a crash or a hang, a batch is tried again in this many parts.
RETRY_PARTS = 8
# A tagger that is lost on this many single poems in a row is broken, not unlucky.
MOST_LOSSES_IN_A_ROW = 10


@dataclass(frozen=True)
class Batch:
    steps: tuple[Step, ...]
    poems: Poems
    turn: int | None = None
    """Decides its worker, if given. Poems that come to the same one again find their words worked out."""

    @property
    def line_count(self) -> int:
        return sum(count for _, count in self.poems)


class Tagging:
    def __init__(self, store: Store, executor: Executor, seconds_per_thousand_lines: float) -> None:
        self.store = store
        self.executor = executor
        self.seconds_per_thousand_lines = seconds_per_thousand_lines
        self.writer = Writer(store, executor.workers)

    def _batches(self, works: list[Work]) -> list[tuple[Work, Poems]]:
        """Every worker gets as many as the others, so that none is left to finish alone."""
        total, workers = sum(work.line_count for work in works), self.executor.workers
        share = total // (workers * (total // (workers * BATCH_LINES) + 1)) + 1
        return [
            (work, poems)
            for work in works
            for poems in cut(work.poems, min(share, ISOLATED_BATCH_LINES) if work.steps[0].tagger.isolated else share)
        ]

    def run(self, works: list[Work], advance: Callable[[int], None]) -> None:
        """Take the next steps in batches, and commit each in order, so that any executor gives the same store."""
        batches = self._batches([work for work in works if work.next_steps])
        waiting = deque(Batch(work.next_steps, poems, turn) for turn, (work, poems) in enumerate(batches))
        running: deque[tuple[Batch, Callable[[], Tagged]]] = deque()
        # A tagger that hangs is found out sooner with a short queue.
        losses, spare = 0, 0 if any(work.steps[0].tagger.isolated for work in works) else SPARE_BATCHES
        while waiting or running:
            while waiting and len(running) < 2 * self.executor.workers + spare:
                batch = waiting.popleft()
                running.append((batch, self._start(tag_batch, batch)))
            batch, wait = running.popleft()
            try:
                self.writer.add(wait(), batch.line_count)
                losses = 0
            except WorkerLost as error:
                if len(batch.poems) > 1:
                    size = -(-len(batch.poems) // RETRY_PARTS)
                    parts = [batch.poems[start : start + size] for start in range(0, len(batch.poems), size)]
                    waiting.extendleft(Batch(batch.steps, part) for part in reversed(parts))
                    continue
                losses += 1
                self._fail(batch, str(error))
                if losses == MOST_LOSSES_IN_A_ROW:
                    for untried in [other for other in waiting if other.steps == batch.steps]:
                        waiting.remove(untried)
                        self._fail(untried, f"was not tried, since it {error} on {losses} poems in a row")
            advance(batch.line_count * len(batch.steps))
        self.writer.flush()

    def prepare(self, works: list[Work]) -> bool:
        """Give runs to the steps that can have one now, and say whether there were any."""
        new = {(step.tagger.name, work.lang): (step, work) for work in works for step in work.steps if not step.run_id}
        plain = [step for step, _ in new.values() if not step.tagger.learns]
        for step in plain:
            add_run(self.store, step, None)
        return bool(plain) or any(self._fit(step, work, works) for step, work in new.values())

    def _fit(self, step: Step, work: Work, works: list[Work]) -> bool:
        """Show a tagger that learns a fixed sample of its language's poems, unless that has to wait."""
        before = [one for other in works if other.lang == work.lang for one in other.steps_for(step.reads)]
        if any(one.tagger.isolated or not one.run_id for one in before):
            return False
        try:
            lines = self._sample(step, work, works)
        except WorkerLost:
            return False  # `run` finds the poems at fault
        try:
            state = self.executor.submit(fit, (step, pack(lines)), self._timeout(lines.num_rows))()
        except VersestoreError as error:
            self._fail(Batch((step,), work.poems), f"{error} while learning from the corpus")
        else:
            add_run(self.store, step, state)
        return True

    def _sample(self, step: Step, work: Work, works: list[Work]) -> pa.Table:
        """The lines to learn from. Layers that they still lack are made for this alone, and not stored.

        So the fit comes first, and all layers are then made in one pass, without being read back from the store.
        """
        will_have = [
            f"""(poem_id IN (SELECT poem_id FROM _results WHERE active AND layer = '{layer}')
                 OR {among(poem_id for other in works if other.steps_for([layer]) for poem_id in other.poem_ids)})"""
            for layer in step.reads
        ]
        sample = dict(
            self.store.rows(f"""
                SELECT poem_id, line_count FROM _poems
                WHERE lang = {quote_text(work.lang)} AND {" AND ".join(will_have) or "true"}
                  AND kind = (SELECT kind FROM _poems WHERE poem_id = {work.poems[0][0]})
                QUALIFY sum(line_count) OVER (ORDER BY text_hash, poem_id) - line_count < {FIT_LINES}
            """)
        )
        parts: dict[tuple[int, int], tuple[Work, list[tuple[int, int]]]] = {}
        for turn, (other, poems) in enumerate(self._batches(works)):
            if other.steps_for(step.reads) and (drawn := [poem for poem in poems if sample.pop(poem[0], None)]):
                parts.setdefault((id(other), turn % self.executor.workers), (other, []))[1].extend(drawn)
        started = [
            self._start(tagged_lines, Batch(other.steps_for(step.reads), poems, turn), step.reads)
            for (_, turn), (other, poems) in parts.items()
        ]
        stored = read_lines(self.store, sample, step.reads)
        made = (unpack(wait()) for wait in started)
        lines = pa.concat_tables([stored, *(part.select(stored.column_names) for part in made if len(part))])
        # Numbered by their texts, so that what is learnt does not depend on the order in which poems came.
        by_text = self.store.query("SELECT poem_id FROM _poems ORDER BY text_hash, poem_id")["poem_id"]
        lines = lines.set_column(0, lines.field(0), pc.index_in(lines["poem_id"], by_text))
        return lines.sort_by([(key, "ascending") for key in KEYS]).combine_chunks()

    def _timeout(self, lines: int) -> float:
        return self.seconds_per_thousand_lines * max(1, lines / 1000)

    def _start(
        self, function: Callable[[Task], Result], batch: Batch, reads: Sequence[str] = ()
    ) -> Callable[[], Result]:
        made = {layer for step in batch.steps for layer in step.layers}
        needed = sorted({layer for step in batch.steps for layer in step.reads}.union(reads) - made)
        lines = read_lines(self.store, [poem_id for poem_id, _ in batch.poems], needed)
        return self.executor.submit(function, (batch.steps, pack(lines)), self._timeout(lines.num_rows), batch.turn)

    def _fail(self, batch: Batch, message: str) -> None:
        failures = [(poem_id, step.tagger.name, message) for poem_id, _ in batch.poems for step in batch.steps]
        self.writer.add(Tagged([], failures), 0)
        self.writer.flush()
