"""JSON Lines and CoNLL-U."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import msgspec

from versestore.corpus.exporting.poems import StoredPoem, spaces_after
from versestore.plugin import tidy


def json_lines(poems: Iterable[StoredPoem]) -> Iterator[str]:
    """A record for each poem, in the form that ingest reads."""
    for poem in poems:
        about = {name: value for name, value in poem.about.items() if value is not None and value is not False}
        text = "\n".join(f"\n{line}" if at and poem.opens_stanza(at) else line for at, line in enumerate(poem.lines))
        # An empty rhyme_group says that nothing rhymes; any other empty column says nothing.
        annotation = {
            name: values
            for name, values in poem.annotation.items()
            if name == "rhyme_group" or values.count(None) < len(values)
        }
        record = {"id": about.pop("source_id"), **about, "text": text, "annotation": annotation}
        yield msgspec.json.encode(record).decode() + "\n"


def conllu(poems: Iterable[StoredPoem]) -> Iterator[str]:
    """A sentence for each line. A line with no tokens yet is cut at its spaces."""
    for poem in poems:
        rows = [f"# newdoc id = {poem.about['source_id']}"]
        rows += (
            f"# {name} = {value}"
            for name, value in poem.about.items()
            if value is not None and name not in ("source_id", "duplicate")
        )
        for at, (text, values) in enumerate(zip(poem.lines, poem.line_values(), strict=True)):
            rows += ["# newpar"] * poem.opens_stanza(at)
            rows += f"# sent_id = {poem.poem_id}-{at + 1}", f"# text = {text}"
            rows += (
                f"# {name} = {values[name]}"
                for name in ("stress", "beats", "metre", "ending", "rhyme_group")
                if values.get(name) is not None
            )
            forms = values.get("forms") or text.split()
            labels = (values.get(name) or [None] * len(forms) for name in ("lemmas", "upos", "xpos", "phonemes"))
            tokens = zip(forms, spaces_after(text, forms), *labels, strict=True)
            rows += (f"{number}\t{_token(*token)}" for number, token in enumerate(tokens, 1))
            rows.append("")
        yield "\n".join(rows) + "\n"


@lru_cache(maxsize=200_000)
def _token(form: str, spaced: bool, lemma: str | None, upos: str | None, xpos: str | None, sounds: str | None) -> str:
    misc = [f"IPA={sounds.replace(' ', '')}"] if sounds else []
    cells = (form, lemma, upos, xpos, *[None] * 4, "|".join(misc if spaced else [*misc, "SpaceAfter=No"]))
    return "\t".join(tidy(cell or "") or "_" for cell in cells)
