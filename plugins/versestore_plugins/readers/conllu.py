"""CoNLL-U: a sentence is a line, `# newpar` starts a stanza, and `# newdoc` a document."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from versestore.plugin import Poem, Reader, Source, conllu_sentences, tidy
from versestore_plugins.readers.annotated import TokenColumns

_METADATA = ("lang", "author", "born", "title", "work", "year", "corpus", "kind")


@dataclass
class _Document:
    about: dict[str, str] = field(default_factory=dict)
    meta: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    marks: list[tuple[str | None, str | None, bool]] = field(default_factory=list)
    tokens: TokenColumns = field(default_factory=TokenColumns)

    def poem(self) -> Poem:
        about = self.about.get
        return Poem(
            "\n".join(self.lines),
            id=about("newdoc id") or about("newdoc") or None,
            lang=about("lang"),
            author=about("author"),
            born=about("born"),
            title=about("title"),
            work=about("work"),
            year=about("year"),
            corpus=about("corpus"),
            kind="verse" if about("kind") == "verse" else "prose",
            annotation=self.tokens.columns,
            meta=self.meta,
            speakers=[speaker for speaker, _, _ in self.marks],
            labels=[label for _, label, _ in self.marks],
            shared=[shared for _, _, shared in self.marks],
        )


class ConlluReader(Reader):
    """Keeps tokens, tags and lemmata. A document is prose unless it says `# kind = verse`."""

    name = "conllu"
    suffixes = (".conllu", ".conll")
    priority = 0
    authors_from_folders = True

    def read(self, source: Source) -> Iterator[Poem]:
        document = _Document()
        for comments, tokens in conllu_sentences(source):
            if document.lines and comments.keys() & {"newdoc", "newdoc id"}:
                yield document.poem()
                document = _Document()
            if not document.lines:
                said = {key.removeprefix("meta::"): value for key, value in comments.items()}
                document.about |= {key: said[key] for key in ("newdoc", "newdoc id", *_METADATA) if key in said}
                document.meta |= {
                    key: value for key, value in said.items() if f"meta::{key}" in comments and key not in _METADATA
                }
            if comments.keys() & {"newpar", "newpar id"}:
                document.lines.append("")
            spelled = "".join(row[1] + ("" if "SpaceAfter=No" in row[9] else " ") for row in tokens)
            if text := tidy(comments.get("text") or spelled):
                document.lines.append(text)
                document.marks.append(
                    (comments.get("speaker"), comments.get("label"), comments.get("is_shared") == "true")
                )
                labels = [[None if cell == "_" else cell for cell in row] for row in tokens]
                document.tokens.add(text, [(tidy(t[1]), x[3], x[4], x[2]) for t, x in zip(tokens, labels, strict=True)])
        yield document.poem()
