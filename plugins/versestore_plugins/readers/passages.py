"""Prose that is cut into `<passage>`, `<s>` and `<token>` elements."""

import re
from collections.abc import Iterator
from typing import Any

from versestore.plugin import UPOS, Poem, Reader, Source, tidy
from versestore_plugins.lang.cs.tags import pdt_to_upos
from versestore_plugins.readers.annotated import TokenColumns
from versestore_plugins.readers.fields import METADATA
from versestore_plugins.readers.parsing import parse_xml, xml_chunks

_NO_SPACE = re.compile(r" (?=[.,;:!?)\]…](?: |$))|(?<=[(\[„¿¡]) ")


class PassageReader(Reader):
    """A passage is a document. Its metadata are attributes, its own or those of an element around it."""

    name = "passages"
    suffixes = (".xml",)
    authors_from_folders = True

    def accepts(self, source: Source) -> bool:
        return re.search(rb"<passage[\s>]", source.head) is not None and b"<teiHeader" not in source.head

    def read(self, source: Source) -> Iterator[Poem]:
        text = "".join(xml_chunks(source))
        # Files that were made with line tools often have no root.
        root = parse_xml(["<passages>", text, "</passages>"] if re.match(r"\s*<passage[\s>]", text) else [text])
        for passage in root.iter("passage"):
            around = [*passage.iterancestors()]
            about = {key.rpartition("}")[2]: v for holder in [*around[::-1], passage] for key, v in holder.items()}
            lines, tokens = [], TokenColumns()
            for sentence in list(passage.iter("s")) or [passage]:
                words = [word for word in map(_word, sentence.iter("token")) if word[0]]
                if line := _NO_SPACE.sub("", " ".join(w[0] for w in words)) or tidy("".join(sentence.itertext())):
                    lines.append(line)
                    tokens.add(line, words)
            work = about.get("work") or about.get("book") or next(filter(None, (x.get("id") for x in around)), None)
            yield Poem(
                "\n".join(lines),
                id=passage.get("id"),
                lang=about.get("lang"),
                author=about.get("author"),
                born=about.get("born"),
                title=about.get("title"),
                work=work or about.get("title") or source.path.stem,
                year=about.get("year"),
                kind="prose",
                annotation=tokens.columns,
                meta={key: value for key, value in about.items() if key not in ("id", "book", *METADATA)},
            )


def _word(token: Any) -> tuple[str, str | None, str | None, str | None]:
    form, lemma = tidy("".join(token.itertext())), token.get("lemma")
    tag = token.get("upos") or token.get("pos") or token.get("tag")
    if tag is None or tag in UPOS:
        return form, tag, token.get("xpos"), lemma
    return form, pdt_to_upos(tag, lemma or "") if len(tag) in (15, 16) else None, tag, lemma
