"""Writes poems in the formats that versestore reads and does not export, so that each reader can be timed."""

import json
import zipfile
from collections.abc import Callable
from html import escape
from pathlib import Path

import pandas as pd

Poems = list[dict[str, str]]
"""Each has an author, a title and a text."""


def _page(poems: Poems) -> str:
    body = "".join(f"<h2>{p['title']}</h2><p>{'<br/>'.join(escape(p['text']).splitlines())}</p>" for p in poems)
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><head><meta charset="utf-8"/></head><body>{body}</body></html>'


def _plain(poems: Poems, heading: str) -> str:
    return "\n\n\n".join(f"{heading.format(**poem)}\n\n{poem['text']}" for poem in poems)


def _passages(poems: Poems) -> str:
    def sentence(line: str) -> str:
        return f"<s>{''.join(f'<token>{escape(word)}</token>' for word in line.split())}</s>"

    return "\n".join(f"<passage>{''.join(map(sentence, poem['text'].splitlines()))}</passage>" for poem in poems)


def _poetree(poems: Poems) -> str:
    return json.dumps([{"body": [{"text": line, "stanza_id": 1} for line in p["text"].splitlines()]} for p in poems])


def _epub(poems: Poems) -> dict[str, str]:
    return {
        "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
        "book.opf": '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>',
        "a.xhtml": _page(poems),
    }


def _word(poems: Poems) -> dict[str, str]:
    body = "".join(f"<p><r><t>{escape(line)}</t></r></p>" for line in _plain(poems, "{title}").splitlines())
    return {"word/document.xml": f"<document><body>{body}</body></document>"}


def _text(make: Callable[[Poems], str]) -> Callable[[Poems, Path], object]:
    return lambda poems, path: path.write_text(make(poems), encoding="utf-8")


def _zipped(make: Callable[[Poems], dict[str, str]]) -> Callable[[Poems, Path], object]:
    def write(poems: Poems, path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in make(poems).items():
                archive.writestr(name, text)

    return write


def _excel(poems: Poems, path: Path) -> None:
    """A row a line, since a long poem does not fit into a cell."""
    frame = pd.DataFrame(poems)
    frame.assign(text=frame["text"].str.split("\n")).explode("text").to_excel(path, index=False)


WRITERS: dict[str, Callable[[Poems, Path], object]] = {
    "poems.txt": _text(lambda poems: _plain(poems, "{title}")),
    "poems.md": _text(lambda poems: _plain(poems, "## {title}")),
    "poems.html": _text(_page),
    "poems.epub": _zipped(_epub),
    "poems.docx": _zipped(_word),
    "poems.json": _text(json.dumps),
    "poems.csv": lambda poems, path: pd.DataFrame(poems).to_csv(path, index=False),
    "poems.xlsx": _excel,
    "poetree.json": _text(_poetree),
    "rhymedata.txt": _text(lambda poems: _plain(poems, "TITLE {title}\n\nRHYME a a")),
    "passages.xml": _text(_passages),
}
