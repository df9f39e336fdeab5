"""CoNLL-U: a sentence is a line, `# newpar` starts a stanza, and `# newdoc` a document."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from versestore.plugin import Poem, Reader, Source, VersestoreError, tidy
from versestore_plugins.readers.alignment import TokenColumns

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
        for comments, rows in _sentences(source):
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
            tokens = list(_surface_tokens(rows))
            spelled = "".join(row[1] + ("" if "SpaceAfter=No" in row[9] else " ") for row in tokens)
            if text := tidy(comments.get("text") or spelled):
                document.lines.append(text)
                document.marks.append(
                    (comments.get("speaker"), comments.get("label"), comments.get("is_shared") == "true")
                )
                labels = [[None if cell == "_" else cell for cell in row] for row in tokens]
                document.tokens.add(text, [(tidy(t[1]), x[3], x[4], x[2]) for t, x in zip(tokens, labels, strict=True)])
        yield document.poem()


def _sentences(source: Source) -> Iterator[tuple[dict[str, str], list[list[str]]]]:
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    for number, line in enumerate(chain(source.lines(), [""]), 1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif line.strip():
            rows.append(line.strip().split("\t"))
            if len(rows[-1]) != 10 or not line.lstrip()[0].isdigit():
                raise VersestoreError(f"line {number} is not a CoNLL-U word, which has a number and 9 more columns")
        elif rows:
            yield comments, rows
            comments, rows = {}, []


def _surface_tokens(rows: list[list[str]]) -> Iterator[list[str]]:
    """A contraction such as `del` is one token, with the labels of its first word. Empty nodes are no tokens."""
    covered = 0
    for at, row in enumerate(rows):
        first, _, last = row[0].partition("-")
        if last.isdigit() and at + 1 < len(rows):
            covered = int(last)
            yield [*row[:2], *rows[at + 1][2:9], row[9]]
        elif first.isdigit() and int(first) > covered:
            yield row
