"""The study and the report where no poem has an author: leads, and no verdict."""

import logging
from collections import defaultdict
from collections.abc import Sequence

import pyarrow as pa

from versestore import __version__
from versestore.pages.rendering import environment
from versestore.report.study import Study
from versestore.report.texts import address_of, reader_of
from versestore.store import Store
from versestore.stylometry.attribution.evidence import EVIDENCE_SCHEMA
from versestore.stylometry.attribution.judge import NOT_JUDGED
from versestore.stylometry.attribution.leads import find_leads
from versestore.stylometry.attribution.selection import DISPUTED
from versestore.stylometry.attribution.verdicts import VERDICT_SCHEMA
from versestore.stylometry.features.cutting import FEWEST_LINES

log = logging.getLogger(__name__)


def lacks_candidates(store: Store) -> bool:
    return bool(store.value(f"SELECT count(author) = 0 AND bool_or({DISPUTED}) FROM poems"))


def study_leads(store: Store, by: str | None, unread: Sequence[str]) -> tuple[Study, str]:
    """Every text as "not judged", with its leads in the note; and the page."""
    disputed, leads = find_leads(store, by)
    log.warning(
        "No poem has an author, so there are only leads. For a verdict, put each candidate's poems in a folder of "
        "that name, or give them an `author`."
    )
    unit = "line" if store.value(f"SELECT bool_or(kind = 'verse') FROM poems WHERE {DISPUTED}") else "sentence"
    reader, by_text, rows = reader_of(store, disputed, unit), defaultdict(list), []
    for lead in leads.to_pylist():
        by_text[lead["poem_id"], lead["name"]].append(lead)
    for text in disputed:
        if nearest := by_text[text.poem_id, text.name]:
            note = f"There is no candidate. Leads, not a verdict: {'; '.join(lead['lead'] for lead in nearest)}."
        else:
            note = text.obstacle or f"There is no candidate, and leads need {FEWEST_LINES} {unit}s."
        verdict = {"probability": 0.0, "verdict": NOT_JUDGED, "note": note}
        rows.append(text._asdict() | verdict | {"leads": nearest, "address": address_of(text, reader)})
    template = environment("versestore.report").get_template("leads.html")
    found = Study(pa.Table.from_pylist(rows, VERDICT_SCHEMA), EVIDENCE_SCHEMA.empty_table(), leads=leads)
    return found, template.render(texts=rows, reader=reader, unread=unread, version=__version__)
