"""Sends batches to an executor and narrows a crash or a hang down to the poems at fault."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from versestore.annotation.pipeline.chain import add_run
from versestore.annotation.pipeline.worker import Step, Tagged, fit, tag_batch
from versestore.annotation.pipeline.writer import Writer
from versestore.batches import Poems, cut, pack
from versestore.errors import VersestoreError
from versestore.executor import Executor
from versestore.processes import WorkerLost
from versestore.store import Store, quote_text
from versestore.store.results import read_lines

BATCH_LINES = 20_000
# A plugin may be slow or may hang: small batches keep its progress visible and its timeouts short.
ISOLATED_BATCH_LINES = 2_000
FIT_LINES = 150_000
# After a crash or a hang, a batch is tried again in this many parts.
RETRY_PARTS = 8
# A tagger that is lost on this many single poems in a row is broken, not unlucky.
MOST_LOSSES_IN_A_ROW = 10


@dataclass(frozen=True)
class Batch:
    steps: tuple[Step, ...]
    poems: Poems

    @property
    def line_count(self) -> int:
        return sum(count for _, count in self.poems)


class Tagging:
    def __init__(self, store: Store, executor: Executor, seconds_per_thousand_lines: float) -> None:
        self.store = store
        self.executor = executor
        self.seconds_per_thousand_lines = seconds_per_thousand_lines
        self.writer = Writer(store)

    def run(self, jobs: list[Batch], advance: Callable[[int], None]) -> None:
        """Tag the jobs' poems in batches, and commit each in order, so that any executor gives the same store."""
        # Every worker gets as many batches as the others, so that none is left to finish alone.
        total, workers = sum(job.line_count for job in jobs), self.executor.workers
        share = total // (workers * (total // (workers * BATCH_LINES) + 1)) + 1
        waiting = deque(
            Batch(job.steps, poems)
            for job in jobs
            for poems in cut(job.poems, min(share, ISOLATED_BATCH_LINES) if job.steps[0].tagger.isolated else share)
        )
        running: deque[tuple[Batch, Callable[[], Tagged]]] = deque()
        losses = 0
        while waiting or running:
            while waiting and len(running) < 2 * self.executor.workers:
                batch = waiting.popleft()
                running.append((batch, self._start(batch)))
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

    def prepare(self, job: Batch) -> None:
        """Give the job's one step a run. A tagger that learns first sees a fixed sample of its language's poems."""
        (step,) = job.steps
        if not step.tagger.learns:
            add_run(self.store, step, None)
            return
        sample = self.store.rows(f"""
            SELECT poem_id FROM _poems
            WHERE lang = {quote_text(step.context.lang)}
              AND kind = (SELECT kind FROM _poems WHERE poem_id = {job.poems[0][0]})
              AND poem_id NOT IN (
                  SELECT poem_id FROM (SELECT poem_id, unnest({list(step.reads)}::VARCHAR[]) AS layer FROM _poems)
                  ANTI JOIN (FROM _results WHERE active) USING (poem_id, layer)
              )
            QUALIFY sum(line_count) OVER (ORDER BY text_hash, poem_id) - line_count < {FIT_LINES}
        """)
        lines = read_lines(self.store, [poem_id for (poem_id,) in sample], step.reads)
        try:
            state = self.executor.submit(fit, (step, pack(lines)), self._timeout(lines.num_rows))()
        except VersestoreError as error:
            self._fail(job, f"{error} while learning from the corpus")
        else:
            add_run(self.store, step, state)

    def _timeout(self, lines: int) -> float:
        return self.seconds_per_thousand_lines * max(1, lines / 1000)

    def _start(self, batch: Batch) -> Callable[[], Tagged]:
        made = {layer for step in batch.steps for layer in step.layers}
        needed = sorted({layer for step in batch.steps for layer in step.reads} - made)
        lines = read_lines(self.store, [poem_id for poem_id, _ in batch.poems], needed)
        return self.executor.submit(tag_batch, (batch.steps, pack(lines)), self._timeout(lines.num_rows))

    def _fail(self, batch: Batch, message: str) -> None:
        failures = [(poem_id, step.tagger.name, message) for poem_id, _ in batch.poems for step in batch.steps]
        self.writer.add(Tagged([], failures), 0)
        self.writer.flush()
