"""A user's rulings on stretches decide the poems, and outlast edits of the file."""

import io
from pathlib import Path

import pytest

from versestore.corpus.intake.regrouping import obey
from versestore.corpus.intake.stretches import Ruling
from versestore.plugin import Source
from versestore.plugin.registry import registry

A = "The miller keeps his lantern lit,\nAnd by the weir he loves to sit."
B = "A heron stood among the reeds\nAnd watched the water pass."
BOOK = f"THE WEIR\n\n“Water is slow.”\n\n{A}\n\n{B}\n\n\n\nFROST\n\n{A}"


def ruled(text, rulings, edited=None, reader="text"):
    """Rulings are by the first stretch that opens with some words, and are applied to the edited text."""

    def read(text, rulings):
        source = Source(Path("a"), lambda: io.BytesIO(text.encode()), listing=True)
        return (*obey(rulings, registry().get("reader", reader).read(source), source), source)

    stretches = read(text, [])[1]
    anchors = {words: next(x.anchor for x in stretches if x.text.startswith(words)) for words in rulings}
    given = [Ruling(anchors[x], *((None, y) if isinstance(y, bool) else (y,))) for x, y in rulings.items()]
    poems, _, source = read(edited or text, given)
    return poems, source


@pytest.mark.parametrize(
    ("rulings", "expected"),
    [
        ({"“Water": "verse"}, [("THE WEIR", f"“Water is slow.”\n\n{A}\n\n{B}"), ("FROST", A)]),
        ({"A heron": True}, [("THE WEIR", A), (None, B), ("FROST", A)]),
        ({"A heron": "title"}, [("THE WEIR", A), (B[:29], B[30:]), ("FROST", A)]),
        ({"FROST": False}, [("THE WEIR", f"{A}\n\n{B}\n\n{A}")]),
        ({"FROST": "verse"}, [("THE WEIR", f"{A}\n\n{B}\n\nFROST\n\n{A}")]),
        ({"FROST": "note"}, [("THE WEIR", f"{A}\n\n{B}"), (None, A)]),
        ({"A heron": "note"}, [("THE WEIR", f"{A}\n\n{B[30:]}"), ("FROST", A)]),
        ({"THE WEIR": "heading", "“Water": "title"}, [("“Water is slow.”", f"{A}\n\n{B}"), ("FROST", A)]),
    ],
)
def test_poems_follow_from_the_ruled_roles(rulings, expected):
    assert [(x.title, x.text) for x in ruled(BOOK, rulings)[0]] == expected


def test_what_is_set_aside_follows_too():
    assert ruled(BOOK, {"“Water": "verse", "A heron": "note"})[1].aside == [("note", B[:29])]


def test_an_author_and_a_speaker():
    (poem,), _ = ruled(f"old brannagh\n{A}\nthe boy\n{B}", {"old": "author", "the boy": "speaker"})
    assert (poem.author, poem.speakers) == ("old brannagh", [None, None, "the boy", "the boy"])


@pytest.mark.parametrize(
    "edited",
    [
        f"RAIN\n\n{A}\n\n\n\n{BOOK}",
        BOOK.replace("heron stood", "hern stood"),
        BOOK.replace("water pass", "carts go by"),
    ],
)
def test_a_ruling_outlasts_an_edit(edited):
    assert [text[:3] for reason, text in ruled(BOOK, {"A heron": "note"}, edited)[1].aside if reason == "note"] == [
        "A h"
    ]


def test_a_ruling_on_a_repeated_line_stays_with_its_own():
    poems, _ = ruled(BOOK, {"And by": "note"}, f"RAIN\n\n{A}\n\n\n\n{BOOK}")
    assert ["And by" in x.text for x in poems] == [True, False, True]


def test_a_ruling_whose_line_is_gone_touches_no_other():
    edited = BOOK.replace(f"\n\n{B}", "")
    poems, source = ruled(BOOK, {"A heron": "note"}, edited)
    assert ([x.text for x in poems], "no effect" in source.notes[0]) == ([A, A], True)


def test_tei_keeps_the_annotation_of_poems_that_no_ruling_touches():
    body = '<div><l real="-+">The mill</l><note>is still</note><l real="-+">at last</l></div>'
    body += '<div><l real="+-">Water</l></div>'
    poems, _ = ruled(f"<TEI><text><body>{body}</body></text></TEI>", {"is still": "verse"}, reader="tei")
    assert [(x.text, x.annotation.get("stress")) for x in poems] == [
        ("The mill\nis still\nat last", None),
        ("Water", ["10"]),
    ]
