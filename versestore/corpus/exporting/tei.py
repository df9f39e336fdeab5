"""A TEI corpus with a text for each poem."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from versestore.corpus.exporting.poems import StoredPoem, spaces_after
from versestore.plugin import TEI_NAMESPACE

_OPENING = f"""<?xml version="1.0" encoding="UTF-8"?>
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
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ufffe\uffff]')
_SIGNS = str.maketrans("10", "+-")
_WORD_COLUMNS = ("lemmas", "upos", "xpos", "phonemes")
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def tei(poems: Iterable[StoredPoem]) -> Iterator[str]:
    """The corpus piece by piece. What TEI has no attribute for is in the `vs` namespace."""
    yield _OPENING
    for poem in poems:
        about = poem.about
        group, line = ("lg", "l") if about["kind"] == "verse" else ("p", "s")
        ours = {"vs:kind": about["kind"], "vs:corpus": about["corpus"], "vs:duplicate": about["duplicate"] and "true"}
        rows = [f"<TEI{_attributes(ours)}>", _header(about), f' <text xml:lang="{_escaped(about["lang"])}"><body>']
        rows.append(f'  <div type="{"poem" if line == "l" else "document"}" vs:layers="{" ".join(poem.layers)}">')
        for at, (text, values) in enumerate(zip(poem.lines, poem.line_values(), strict=True)):
            if poem.opens_stanza(at):
                rows.append(f"   </{group}>\n   <{group}>" if at else f"   <{group}>")
            rows.append(f'    <{line} n="{at + 1}"{_line_attributes(values)}>{_words(text, values)}</{line}>')
        yield "\n".join([*rows, f"   </{group}>", "  </div>", " </body></text>", "</TEI>\n"])
    yield "</teiCorpus>\n"


def _escaped(value: object) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], " "), str(value))


def _attributes(values: dict[str, Any]) -> str:
    return "".join(f' {name}="{_escaped(v)}"' for name, v in values.items() if v is not None and v is not False)


def _header(about: dict[str, Any]) -> str:
    def date(year: int | None, kind: str) -> str:
        return "" if year is None else f'<date type="{kind}" when="{"-" * (year < 0)}{abs(year):04}"/>'

    title, author, source_id = (_escaped(about[name] or "") for name in ("title", "author", "source_id"))
    author = f"<author><persName>{author or 'unknown'}</persName>{date(about['born'], 'birth')}</author>"
    work = f'<bibl><title level="m">{_escaped(about["work"])}</title></bibl>' if about["work"] else "<p/>"
    created = date(about["year"], "written")
    return f""" <teiHeader>
  <fileDesc>
   <titleStmt><title>{title}</title>{author}</titleStmt>
   <publicationStmt><authority/><idno type="source_id">{source_id}</idno></publicationStmt>
   <sourceDesc>{work}</sourceDesc>
  </fileDesc>{created and f"<profileDesc><creation>{created}</creation></profileDesc>"}
 </teiHeader>"""


def _line_attributes(values: dict[str, Any]) -> str:
    get = values.get
    attributes = {"met": get("beats"), "real": get("stress")}
    attributes = {name: bits and bits.translate(_SIGNS) for name, bits in attributes.items()}
    attributes["rhyme"] = get("rhyme_group")
    attributes |= {f"vs:{name}": get(name) for name in ("metre", "ending", "rhyme_kind", "confidence")}
    for name in ("syllable_tokens", "nuclei", "codas"):
        if get(name) is not None:
            attributes[f"vs:{name}"] = _JSON.encode(values[name])
    # A line whose tokens all lack a value differs from a line that was never annotated.
    blank = [name for name in _WORD_COLUMNS if get(name) and values[name].count(None) == len(values[name])]
    attributes["vs:blank"] = " ".join(blank) or None
    return _attributes(attributes)


def _words(text: str, values: dict[str, Any]) -> str:
    if not (forms := values.get("forms")):
        return _escaped(text)
    labels = (values.get(name) or [None] * len(forms) for name in _WORD_COLUMNS)
    return "".join(map(_word, forms, spaces_after(text, forms), *labels)).rstrip()


@lru_cache(maxsize=200_000)
def _word(form: str, spaced: bool, lemma: str | None, upos: str | None, xpos: str | None, phonemes: str | None) -> str:
    tag = "w" if any(map(str.isalnum, form)) else "pc"
    labels = {"lemma": lemma, "pos": upos, "msd": xpos, "vs:phonemes": phonemes, "join": not spaced and "right"}
    return f"<{tag}{_attributes(labels)}>{_escaped(form)}</{tag}>{' ' * spaced}"
