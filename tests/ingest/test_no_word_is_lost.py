"""Whatever the verse, each reader returns its words, all of them and no others."""

import csv
import io
import json
from itertools import pairwise
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from versestore.corpus.intake.parts import Rows
from versestore.corpus.intake.poems import checked
from versestore.plugin import doubtful_lines, spells_out, tidy
from versestore_plugins.readers.annotated import align, join_stanzas

words = st.text("abcdIVXéßřǎжλ", min_size=1, max_size=7)
tokens = st.tuples(
    st.sampled_from(["", "", '"', "(", "„", "’"]),
    words,
    st.sampled_from(["", "", ",", ".", ";", "!", '"', "&", "<", "’s", "-li"]),
)
# Without a plain small word, a line could be a title or a foreign motto.
lines = st.lists(tokens.map("".join), min_size=2, max_size=6).map(lambda x: " ".join([x[0], "bad", *x[1:]]))
poems = st.lists(st.lists(st.lists(lines, min_size=2, max_size=4), min_size=1, max_size=3), min_size=1, max_size=3)


def numbered(poems):
    return [(p, s, line) for p, poem in enumerate(poems) for s, stanza in enumerate(poem) for line in stanza]


def as_csv(rows, delimiter):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_xlsx(poems):
    book = openpyxl.Workbook()
    for row in [("id", "stanza", "text"), *numbered(poems)]:
        book.active.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_tei(poems):
    def line(text):
        a, b, c = map(escape, (text[:1], text[1:3], text[3:]))
        return f"<l><hi>{a}</hi>{b}<note>no</note><app><lem>{c}</lem><rdg>no</rdg></app></l>"

    divisions = ("".join(f"<lg>{''.join(map(line, stanza))}</lg>" for stanza in poem) for poem in poems)
    return f"<TEI><text><body>{''.join(f'<div><head>no</head>{x}</div>' for x in divisions)}</body></text></TEI>"


def as_conllu(poems):
    text, last = "", (None, None)
    for poem, stanza, line in numbered(poems):
        text += "# newdoc\n" * (poem != last[0]) + "# newpar\n" * ((poem, stanza) != last)
        text += "".join(f"{n}\t{word}\tx\tX" + "\t_" * 6 + "\n" for n, word in enumerate(line.split(), 1)) + "\n"
        last = poem, stanza
    return text


def bare_words(line):
    return ["".join(filter(str.isalpha, word)) for word in line.split()]


def as_ccv(poems):
    def line(text):
        return {"text": text, "words": [{"token": word, "morph": "NN", "xsampa": "a"} for word in bare_words(text)]}

    return json.dumps([{"body": [list(map(line, stanza)) for stanza in poem]} for poem in poems])


def as_dlk(poems):
    def stanza(texts):
        return {n: {"text": x, "tokens": bare_words(x), "pos": ["NN"] * len(x.split())} for n, x in enumerate(texts)}

    return json.dumps({n: {"metadata": {}, "poem": dict(enumerate(map(stanza, poem)))} for n, poem in enumerate(poems)})


def as_poetree(poems):
    def line(stanza, text):
        return {"stanza_id": stanza, "text": text, "words": [{"form": word, "upos": "X"} for word in text.split()]}

    return json.dumps([{"body": [line(s, text) for _, s, text in numbered([poem])]} for poem in poems])


WRITERS = [
    ("text", lambda poems: "\r\n\r\n* * *\r\n\r\n".join(f"# Title\n\n{join_stanzas(poem)}" for poem in poems)),
    ("text", lambda poems: "\n***\n".join(map(join_stanzas, poems)).encode("utf-16")),
    ("jsonl", lambda poems: "\n".join(json.dumps({"text": join_stanzas(poem)}) for poem in poems)),
    ("json", lambda poems: json.dumps([{"text": join_stanzas(poem)} for poem in poems])),
    ("rhymedata", lambda poems: "".join(f"TITLE x\nRHYME a\n{join_stanzas(poem)}\n" for poem in poems)),
    ("csv", lambda poems: as_csv([["text"], *([join_stanzas(poem)] for poem in poems)], ",")),
    ("csv", lambda poems: as_csv([("id", "stanza", "text"), *numbered(poems)], ";")),
    ("csv", lambda poems: as_csv([("id", "stanza", "text"), *numbered(poems)], "\t")),
    ("xlsx", as_xlsx),
    ("tei", as_tei),
    ("conllu", as_conllu),
    ("ccv", as_ccv),
    ("dlk", as_dlk),
    ("poetree", as_poetree),
]


def rows_of(found):
    """Also has the tokens checked against the lines."""
    columns = []
    for item in found:
        rows = Rows()
        for poem in getattr(item, "poems", [item]):
            entry, own = checked(poem, text_only=False)
            rows.add(entry, own)
            columns.append(own)
        rows.table(getattr(item, "lists", {}))
    return [(p, s - 1, line) for p, x in enumerate(columns) for s, line in zip(x["stanza_no"], x["text"], strict=True)]


@pytest.mark.parametrize(("reader", "writer"), WRITERS)
@settings(max_examples=20)
@given(poems=poems)
def test_verse(parse, reader, writer, poems):
    assert rows_of(parse(reader, writer(poems))) == numbered(poems)


@given(poems=poems)
def test_word_files(parse, docx, poems):
    rows = "\n* * *\n".join(map(join_stanzas, poems)).split("\n")
    body = "".join(
        f"<w:p><w:r><w:t>{escape(x[:2])}</w:t></w:r><w:r><w:t>{escape(x[2:])}</w:t></w:r></w:p>" for x in rows
    )
    assert rows_of(parse("docx", docx(body))) == numbered(poems)


@given(poems=poems)
def test_prose(parse, poems):
    paragraphs = ["\n".join(stanza) for poem in poems for stanza in poem]
    tokenised = "".join(f"<s>{''.join(f'<token>{escape(w)}</token>' for w in x.split())}</s>" for x in paragraphs)
    for found in (
        parse("text", "\n\n".join(paragraphs), prose=True),
        parse("tei", f"<TEI><text>{''.join(f'<p>{escape(x)}</p>' for x in paragraphs)}</text></TEI>"),
        parse("passages", f"<passage>{tokenised}</passage>"),
    ):
        assert " ".join(line for _, _, line in rows_of(found)).split() == " ".join(paragraphs).split()


@given(st.lists(st.one_of(lines, words, st.sampled_from(["", "", "* * *", "II.", "---"]))))
def test_any_text_keeps_its_lines_in_order(parse, rows):
    """A line that is not verse in the result stood by itself, or on top of a stanza, where a heading can."""
    kept = [line for poem in parse("text", "\n".join(rows)) for line in poem.text.split("\n") if line]
    remaining = iter(rows)
    assert all(line in remaining for line in kept)
    inner = [row for before, row in pairwise(rows) if " " in before and before != "* * *"]
    assert all(row in kept for row in inner if " " in row and row != "* * *")


@given(st.text("ab1 '’-.,‚", max_size=20).map(tidy), st.lists(st.text("ab1'-. ", max_size=3), max_size=4))
def test_alignment_spells_out_the_line_or_gives_up(text, listed):
    for candidates in (listed, text.split(), [word for word in bare_words(text) if word]):
        if aligned := align(text, [tidy(word) for word in candidates]):
            assert spells_out(aligned[0], text)
            assert len(aligned[0]) == len(aligned[1])


short_lines = st.text("aé ", min_size=1, max_size=5).map(tidy).filter(bool)


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(short_lines, st.none() | st.lists(st.text("aé", max_size=2), max_size=3), st.booleans()), min_size=1
    )
)
def test_the_quick_check_of_tokens_agrees_with_the_plain_one(rows):
    texts = [text for text, _, _ in rows]
    forms = [text.split() if right else other for text, other, right in rows]
    doubtful = doubtful_lines(pa.array(forms, pa.list_(pa.string())), pa.array(texts)).tolist()
    for row, (text, tokens) in enumerate(zip(texts, forms, strict=True)):
        if tokens == text.split():
            assert row not in doubtful
        elif tokens is not None and not spells_out(tokens, text):
            assert row in doubtful
