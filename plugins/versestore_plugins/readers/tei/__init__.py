"""TEI: verse, drama and prose."""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from versestore.plugin import Poem, Reader, Source, VersestoreError
from versestore_plugins.readers.annotated import join_stanzas
from versestore_plugins.readers.parsing import stream_xml, xml_chunks
from versestore_plugins.readers.tei.annotation import annotation_of
from versestore_plugins.readers.tei.drama import Play
from versestore_plugins.readers.tei.elements import OURS, XML, is_poem, place_of, select
from versestore_plugins.readers.tei.header import author_of, read_header
from versestore_plugins.readers.tei.structure import VerseLine, heading, poems_in, stanzas_of, types_of
from versestore_plugins.readers.tei.wording import raw_text, set_aside, settle_wording, text_of

# A novel may quote songs, and stays a novel.
MOST_VERSE_IN_PROSE = 0.1

_DOCUMENTS = ("TEI", "TEI.2", "tei")


class TeiReader(Reader):
    """Reads the body of each text, without front and back matter."""

    name = "tei"
    suffixes = (".xml", ".tei")
    priority = 0
    authors_from_folders = True

    def read(self, source: Source) -> Iterator[Poem]:
        from lxml import etree

        documents = 0
        for element in stream_xml(xml_chunks(source), ("teiHeader", *_DOCUMENTS), comments=True):
            if element.tag == "teiHeader":
                etree.strip_tags(element, etree.Comment)
            if element.tag in _DOCUMENTS:
                documents += 1
                if element.find("text") is not None or element.find("TEI") is None:
                    yield from _read_document(element, source)
                # A corpus may be larger than memory.
                element.clear()
                if (before := element.getprevious()) is not None and before.tag in _DOCUMENTS:
                    element.getparent().remove(before)
            elif element.getparent() is None and not documents:
                if element.tag not in ("teiCorpus", "text", "body") and next(element.iter("l"), None) is None:
                    raise VersestoreError(f"it is XML with the root <{element.tag}>, which is not TEI")
                yield from _read_document(element, source)


def _read_document(document: Any, source: Source) -> Iterator[Poem]:
    about = read_header(document)
    body = next(document.iterchildren("text"), document)
    settle_wording(body, source)
    exported = document.get(f"{OURS}kind") is not None
    if about.kind == "prose":  # as exported, with its sentences marked
        for element in list(body.iter("p", "s")):
            element.tag = "lg" if element.tag == "p" else "l"
    play = Play(document, body, source)
    poems = poems_in(body, play)
    paragraphs = [p for p in body.iter("p", "ab") if next(p.iterancestors("p", "ab", "l"), None) is None]
    if not exported and (source.prose or _is_prose(body, poems, paragraphs)):
        blocks = [x for x in body.iter("p", "ab", "l") if next(x.iterancestors("p", "ab", "l"), None) is None]
        found = [_with_prose(replace(about, work=about.work or about.title), play, blocks)]
        found[0].lang = _language(body) or about.lang
    else:
        blocks = [*paragraphs, *(part for _, lines in poems for line in lines for part in line.parts)]
        found = list(_verse_and_prose(poems, paragraphs, body, about, play, source, exported))
    _set_aside_the_rest(body, blocks, {poem.title for poem in found}, source)
    yield from found


def _verse_and_prose(
    poems: list[tuple[Any, list[VerseLine]]],
    paragraphs: list[Any],
    body: Any,
    about: Poem,
    play: Play,
    source: Source,
    exported: bool,
) -> Iterator[Poem]:
    """The poems, and then the prose of each scene."""
    from lxml import etree

    prose: dict[Any, list[Any]] = {}
    for paragraph in paragraphs:
        if paragraph.find(".//l") is not None:  # a copy, so that the verse keeps its place
            etree.strip_elements(block := deepcopy(paragraph), "l", with_tail=False)
            paragraph.addnext(block)
            block.tail, paragraph = None, block
        if (scene := play.scene_of(paragraph, body)) is None:
            set_aside(paragraph, "prose among verse", source)
        elif any(map(str.isalnum, raw_text(paragraph))):
            prose.setdefault(scene, []).append(paragraph)
    units = dict.fromkeys([*(unit for unit, _ in poems), *prose])
    lines_of = dict(poems)
    abouts = {unit: _about(unit, lines_of.get(unit, []), about, len(units) == 1) for unit in units}
    if not exported:
        _name_scenes(abouts, about, play)
    marks_parts = exported or any(len(line.parts) > 1 for _, lines in poems for line in lines)
    for unit, lines in poems:
        stanzas = stanzas_of(lines)
        yield replace(
            abouts[unit],
            text=join_stanzas([line.text for line in stanza] for stanza in stanzas),
            annotation={} if source.text_only else annotation_of(stanzas, unit),
            meta=about.meta if exported else abouts[unit].meta,
            speakers=[line.parts[0].get(f"{OURS}speaker") or play.speaker(line.parts[0]) for line in lines],
            labels=[line.parts[0].get("n") for line in lines],
            places=[place_of(line.parts[0]) or 0 for line in lines] if source.listing else None,
            shared=list(map(_is_shared, lines)) if marks_parts else None,
        )
    for unit, blocks in prose.items():
        poem = _with_prose(abouts[unit], play, blocks)
        yield replace(poem, id=f"{poem.id} (prose)") if poem.id and unit in lines_of else poem


def _is_prose(body: Any, poems: list[tuple[Any, list[VerseLine]]], paragraphs: list[Any]) -> bool:
    if body.find(".//sp") is not None:
        return False
    if not poems or not paragraphs:
        return not poems
    if body.find(".//div[@type='poem']") is not None:
        return False
    verse = sum(len(line.text) for _, lines in poems for line in lines)
    return verse < MOST_VERSE_IN_PROSE * sum(len(piece) for p in paragraphs for piece in p.itertext())


def _with_prose(about: Poem, play: Play, blocks: list[Any]) -> Poem:
    speeches = list(play.speeches(blocks))
    return replace(
        about,
        text=join_stanzas([sentence.text for sentence in speech] for speech in speeches),
        kind="prose",
        speakers=[sentence.speaker for speech in speeches for sentence in speech],
        labels=[sentence.label for speech in speeches for sentence in speech],
        places=[sentence.place for speech in speeches for sentence in speech if sentence.place is not None],
    )


def _is_shared(line: VerseLine) -> bool:
    speeches = {next(part.iterancestors("sp"), part) for part in line.parts}
    return len(speeches) > 1 or line.parts[0].get(f"{OURS}shared") == "true"


def _language(element: Any) -> str | None:
    return next(filter(None, (holder.get(f"{XML}lang") for holder in (element, *element.iterancestors()))), None)


def _about(unit: Any, lines: list[VerseLine], about: Poem, alone: bool) -> Poem:
    """A unit's metadata, with no text yet."""
    named = next((x for path in ("docAuthor", "byline/*", "bibl/author") for x in select(unit, path)), None)
    author, born = (about.author, about.born) if named is None else author_of(named)
    title, own_id = heading(unit, alone), unit.get(f"{XML}id")
    first = lines[0].parts[0].getparent() if lines and unit.find("sp") is None else unit
    return replace(
        about,
        id=(about.id or own_id) if alone else own_id,
        lang=_language(first) or about.lang,
        author=author,
        born=born,
        title=(title or about.title) if alone else title,
        work=about.work if alone else about.title or about.work,
        meta={**about.meta, **types_of(unit, lines)},
    )


def _name_scenes(abouts: dict[Any, Poem], about: Poem, play: Play) -> None:
    """Give each scene its place, and its play and number as its id, which is what sheets and exports call it."""
    taken: Counter[str] = Counter()
    for unit, poem in abouts.items():
        place = play.place(unit)
        if not place and not (play.is_whole_text and unit.find("sp") is not None and not is_poem(unit)):
            continue
        poem.work = about.title or about.work
        poem.meta = {**about.meta, **{name: poem.meta.get(name) for name in ("type", "subtype")}, **place}
        if not place and sum(not play.place(other) for other in abouts) == 1:
            poem.id, poem.title = poem.work or poem.id, poem.work or poem.title
        elif place and poem.work:
            act, scene, part = map(place.get, ("act", "scene", "play_part"))
            words = [f"{act}.{scene}" if scene else f"Act {act}", part] if act else [part or "Scene", scene]
            taken[name := " ".join(filter(None, (poem.work, *words)))] += 1
            poem.id = name if taken[name] == 1 else f"{name} ({taken[name]})"


def _set_aside_the_rest(body: Any, read: list[Any], titles: set[str | None], source: Source) -> None:
    """Account for the text that is in no line or paragraph, such as lists and the headings of acts."""
    for head in list(body.iter("head")):
        if next(head.iterancestors("p", "ab", "l", "head"), None) is not None:
            continue
        if (text := text_of(head)) in titles:
            source.use(text, "title", place_of(head))
        else:
            source.set_aside(text, "heading", place_of(head))
        read.append(head)
    for element in (*read, *body.iter("p", "ab")):
        element.clear(keep_tail=True)
    source.set_aside(raw_text(body), "loose text")
