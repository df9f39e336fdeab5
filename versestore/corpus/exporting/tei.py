"""A TEI corpus with a text for each poem."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec

from versestore.corpus.exporting.poems import ExportBatch, StoredPoem, spaces_after
from versestore.plugin import GAP, TEI_NAMESPACE

OPENING = f"""<?xml version="1.0" encoding="UTF-8"?>
<teiCorpus xmlns="http://www.tei-c.org/ns/1.0" xmlns:vs="{TEI_NAMESPACE}">
<teiHeader>
 <fileDesc>
  <titleStmt><title>Poems exported from versestore</title></titleStmt>
  <publicationStmt><p>Unpublished</p></publicationStmt>
  <sourceDesc><p>Each text's header names its source.</p></sourceDesc>
 </fileDesc>
 <encodingDesc>
  <metDecl type="met real">
   <metSym value="+">a beat in met; a stressed syllable in real</metSym>
   <metSym value="-">any other syllable</metSym>
  </metDecl>
 </encodingDesc>
</teiHeader>
"""
CLOSING = "</teiCorpus>\n"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ufffe\uffff]')
_SIGNS = str.maketrans("10", "+-")
_WORD_COLUMNS = ("lemmas", "upos", "xpos", "phonemes")
_LETTERS = "abcdefghijklmnopqrstuvwyz"  # x stands for no rhyme


def tei(batch: ExportBatch) -> Iterator[bytes]:
    """A document for each poem. What TEI has no attribute for is in the `vs` namespace."""
    return ("\n".join(_document(poem, lines)).encode() for poem, lines in batch.poems_with_lines())


def _document(poem: StoredPoem, lines: list[dict[str, Any]]) -> Iterator[str]:
    about = poem.about
    division, group, tag = ("poem", "lg", "l") if about["kind"] == "verse" else ("document", "p", "s")
    ours = {"vs:kind": about["kind"], "vs:corpus": about["corpus"], "vs:duplicate": about["duplicate"] and "true"}
    yield from (
        f"<TEI{_attributes(ours)}>",
        _header(about, poem.meta),
        f' <text xml:lang="{_escaped(about["lang"])}"><body>',
    )
    groups = dict.fromkeys(line["rhyme_group"] for line in lines if line.get("rhyme_group") is not None)
    letters = {key: _LETTERS[at % len(_LETTERS)] + str(at // len(_LETTERS) or "") for at, key in enumerate(groups)}
    # A scheme has one letter a line. Where letters run out, the labels of the rhyme words say it all.
    scheme = (
        "".join(letters.get(line["rhyme_group"], "-") for line in lines) if 0 < len(groups) <= len(_LETTERS) else None
    )
    layers = " ".join(layer.name for layer in poem.layers)
    yield f"  <div{_attributes({'type': division, 'rhyme': scheme, 'vs:layers': layers})}>"
    columns = [name for layer in poem.layers for name in layer.columns if name not in ("stress", "beats")]
    for _, found in groupby(lines, itemgetter("stanza_no")):
        stanza = list(found)
        speaker = stanza[0]["speaker"] if len({line["speaker"] for line in stanza}) == 1 else None
        yield f"   <sp><speaker>{_escaped(speaker)}</speaker><{group}>" if speaker else f"   <{group}>"
        yield from (f"    {_line(tag, line, columns, letters.get(line.get('rhyme_group')))}" for line in stanza)
        yield f"   </{group}>{'</sp>' * bool(speaker)}"
    yield "  </div>\n </body></text>\n</TEI>\n"


def _escaped(value: object) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], " "), str(value))


def _attributes(values: dict[str, Any]) -> str:
    return "".join(f' {name}="{_escaped(v)}"' for name, v in values.items() if v is not None and v is not False)


def _header(about: dict[str, Any], meta: dict[str, str]) -> str:
    def date(year: int | None, kind: str) -> str:
        return "" if year is None else f'<date type="{kind}" when="{"-" * (year < 0)}{abs(year):04}"/>'

    title, author, source_id = (_escaped(about[name] or "") for name in ("title", "author", "source_id"))
    author = f"<author><persName>{author or 'unknown'}</persName>{date(about['born'], 'birth')}</author>"
    work = f'<bibl><title level="m">{_escaped(about["work"])}</title></bibl>' if about["work"] else "<p/>"
    notes = "".join(f'<note type="meta" n="{_escaped(key)}">{_escaped(value)}</note>' for key, value in meta.items())
    created = date(about["year"], "written")
    return f""" <teiHeader>
  <fileDesc>
   <titleStmt><title>{title}</title>{author}</titleStmt>
   <publicationStmt><authority/><idno type="source_id">{source_id}</idno></publicationStmt>
   {notes and f"<notesStmt>{notes}</notesStmt>"}<sourceDesc>{work}</sourceDesc>
  </fileDesc>{created and f"<profileDesc><creation>{created}</creation></profileDesc>"}
 </teiHeader>"""


def _line(tag: str, line: dict[str, Any], columns: list[str], rhyme: str | None) -> str:
    text, forms = line["text"], line.get("forms")
    attributes = {"n": line["label"], "vs:speaker": line["speaker"], "vs:shared": line["is_shared"] and "true"}
    for attribute, name in (("met", "beats"), ("real", "stress")):
        attributes[attribute] = line.get(name) and line[name].translate(_SIGNS)
    # A gap that was cut into several tokens cannot be both those and one element.
    if forms and (GAP not in text or text.count(GAP) == sum(form.count(GAP) for form in forms)):
        labels = (line.get(name) or [None] * len(forms) for name in _WORD_COLUMNS)
        words = list(map(_word, forms, spaces_after(text, forms), *labels))
        # A line whose tokens all lack a value differs from a line that was never annotated.
        blank = [name for name in _WORD_COLUMNS if line.get(name) and line[name].count(None) == len(forms)]
        attributes["vs:blank"] = " ".join(blank) or None
        columns = [name for name in columns if name not in ("forms", *_WORD_COLUMNS)]
    else:
        forms = text.split()
        words = [f"{_with_gaps(form)} " for form in forms]
    if rhyme:
        at = next((at for at in reversed(range(len(forms))) if any(map(str.isalpha, forms[at]))), -1)
        word = words[at].rstrip()
        words[at] = f'<rhyme label="{rhyme}">{word}</rhyme>{words[at][len(word) :]}'
    for name in columns:
        if (value := line[name]) is not None:
            attributes[f"vs:{name}"] = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return f"<{tag}{_attributes(attributes)}>{''.join(words).rstrip()}</{tag}>"


def _with_gaps(text: str) -> str:
    return _escaped(text).replace(GAP, "<gap/>")


@lru_cache(maxsize=200_000)
def _word(form: str, spaced: bool, lemma: str | None, upos: str | None, xpos: str | None, phonemes: str | None) -> str:
    tag = "w" if any(map(str.isalnum, form)) else "pc"
    labels = {"lemma": lemma, "pos": upos, "msd": xpos, "vs:phonemes": phonemes, "join": not spaced and "right"}
    return f"<{tag}{_attributes(labels)}>{_with_gaps(form)}</{tag}>{' ' * spaced}"
