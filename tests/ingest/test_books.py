"""Books as they are published, in plain text. The verse is model-written."""

import textwrap
from pathlib import Path

import pytest

import versestore
from versestore.plugin import Source
from versestore.plugin.registry import registry

WEIR = (
    "The miller keeps his lantern lit,\nAnd by the weir he loves to sit;\n"
    "But when the frost is on the stone\nHe walks along the bank alone."
)
HERON = (
    "A heron stood among the reeds\nAnd watched the water pass,\n"
    "While all the sparrows took the seeds\nThat lay about the grass."
)
PROSE = textwrap.fill(
    "These pieces were found in a chest after the death of their maker, who had shown them to nobody, and they are "
    "given here in the order in which they lay, with no more change than the printer thought needful for the reader "
    "who does not know the valley or its people.",
    70,
)
TWO = f"THE WEIR\n\n{WEIR}\n\n\n\nTHE HERON\n\n{HERON}"
BOTH = [("THE WEIR", WEIR), ("THE HERON", HERON)]
HEADER = (
    "The Project Gutenberg eBook of Valley Rhymes, by Poet A\n\nTitle: Valley Rhymes\n\nAuthor: Poet A\n\n"
    "Translator: Poet T\n\nRelease Date: May 1, 2004\n\n*** START OF THE PROJECT GUTENBERG EBOOK VALLEY\nRHYMES ***\n\n"
)
FOOTER = "\n\nEnd of Project Gutenberg's Valley Rhymes\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nTerms\nof use"


@pytest.fixture
def book(write):
    """The poems of a text, and the reasons for what was set aside."""

    def book(text, **options):
        path = write("book.txt", text)
        source = Source(Path(path.name), lambda: path.open("rb"), **options)
        return list(registry().get("reader", "text").read(source)), {reason for reason, _ in source.aside}

    return book


def titled(poems):
    return [(poem.title, poem.text) for poem in poems]


@pytest.mark.parametrize(
    ("before", "after", "reasons"),
    [
        (HEADER + "Produced by Helper B and the\nproofreaders of the valley.\n\n\n\n", FOOTER, {"boilerplate"}),
        (
            "Project Gutenberg Etext of Rhymes\n\nKeep this header\nwith the file.\n\n*END*THE SMALL PRINT!*END*\n\n",
            "",
            {"boilerplate"},
        ),
        ("CONTENTS\n\nThe Weir      1\nThe Heron     2\n\n\n\n", "", {"contents"}),
        ("Contents\n\nThe Weir\n\nThe Heron\n\n\n\n", "", {"contents"}),
        ("", "\n\n\n\nOBSAH\n\nThe Weir . . . 1\nThe Heron . . . 2", {"contents"}),
        (f"PREFACE\n\n{PROSE[:-1]}:\n\n  No word of mine\n  Is worth a line.\n\n{PROSE}\n\n\n\n", "", {"preface"}),
        (f"A WORD FIRST\n\n{PROSE}\n\nSo much for that.\n\n\n\n", "", {"heading", "prose among verse"}),
        ("", f"\n\n\n\nNOTES\n\n{PROSE}\n\n  No word of mine\n  Is worth a line.", {"note"}),
        (
            "",
            "\n\n[Illustration: The bank\n\nat dusk]\n\n[Footnote 1: A bird.]\n\nTHE END",
            {"caption", "note", "back matter"},
        ),
        ("", "\n\nMillford, May 1850.", {"note"}),
    ],
)
def test_what_stands_around_the_poems_is_set_aside(book, before, after, reasons):
    poems, aside = book(before + TWO + after)
    assert (titled(poems), aside) == (BOTH, reasons)


def test_author_and_work_come_from_the_header_or_the_title_page(book):
    poems, _ = book(HEADER + TWO + FOOTER)
    assert {(x.author, x.work, x.year, x.meta["translator"]) for x in poems} == {
        ("Poet A", "Valley Rhymes", None, "Poet T")
    }
    poems, _ = book(f"VALLEY RHYMES\n\nBY ANN MILLER\n\n\n\n{TWO}")
    assert [(x.author, x.work, x.title) for x in poems] == [("Ann Miller", "VALLEY RHYMES", title) for title, _ in BOTH]


def test_an_anthology_s_poems_have_their_own_authors(book):
    poems, _ = book(f"The Weir\nby Poet A\n\n{WEIR}\n\n\nThe Heron\nby Poet B\n\n{HERON}\n\n\nBy Moonlight\n\n{WEIR}")
    assert [(x.title, x.author) for x in poems] == [
        ("The Weir", "Poet A"),
        ("The Heron", "Poet B"),
        ("By Moonlight", None),
    ]


def test_books_joined_end_to_end_keep_all_their_poems_and_get_no_one_author(book):
    poems, _ = book(HEADER + TWO + FOOTER + "\n\n" + HEADER.replace("Poet A", "Poet B") + TWO + FOOTER)
    assert (titled(poems), {poem.author for poem in poems}) == (BOTH * 2, {None})


def test_a_corpus_s_layout_may_hide_or_respell_a_book_s_author(read, write, tmp_path):
    for name in ("c/gutenberg/a", "c/Poet B/a", "c/unknown/a", "s/Amill_One", "s/Amill_Two", "s/Valley_Rhymes"):
        write(f"{name}.txt", f"The Weir\nby Ann Miller\n\n{WEIR}")
    assert [poem.author for poem in read(tmp_path / "c")] == ["Ann Miller", "Poet B", None]
    assert [poem.author for poem in read(tmp_path / "s")] == ["Amill", "Amill", "Ann Miller"]


@pytest.mark.parametrize(
    "verses",
    [
        f"{WEIR}\n\nTo Ashby then I went\n\n{HERON}",
        f"{WEIR}\n\nNo wind\n\nNo rain\n\nNo bird at all\n\n{HERON}",
        f"And so the winter came to us at last,\n\n{WEIR}\n\nAnd that is all.",
        "We cut the elm in 1871\nWe sold the cow in 1872\nAnd there was nothing more to do",
        "The sun grows high above the orchard wall; come in and keep these flowers,\nwe shall have need of them.",
        "My brother then was 16\nAnd I was only 17",
        "Then came the gay and careless king-\ndom of the summer, and the spring",
        "Vor dem Tore der Stadt, wo die Mühle am Wasser sich drehet,\n"
        "    sitzt der Müller und sinnt über den kommenden Tag.\n"
        "Über den Hügeln erhebt sich der Mond, und es schweigen die Felder,\n"
        "    nur der geschäftige Bach redet noch lang in der Nacht.",
        "Bajo la luna de agosto se duermen los viejos molinos del río,\n"
        "y entre los juncos la garza vigila las aguas que pasan despacio;\n"
        "nadie recuerda los nombres de aquellos que alzaron la presa,\n"
        "nadie pregunta por qué se ha callado la rueda esta noche.",
    ],
)
def test_no_verse_is_lost_or_changed(book, verses):
    poems, aside = book(f"THE WEIR\n\n{verses}")
    assert (titled(poems), aside) == ([("THE WEIR", verses.replace("    ", ""))], set())


@pytest.mark.parametrize("hang", ["", "      "])
def test_run_over_lines_are_joined(book, hang):
    verses = [
        "I follow the carts that go down to the ford in the evening and hear the drivers calling,",
        "I rest by the wall,",
        "I know the names of the fields on both sides of the river and of those who mow them,",
        "I am at home.",
    ]
    wrapped = "\n".join(textwrap.fill(verse, 70, subsequent_indent=hang) for verse in verses)
    assert titled(book(wrapped)[0]) == [(None, "\n".join(verses))]


def test_broken_words_are_mended(book):
    text = "I saw the miller and his boy come home from market very discon-\n    tented,\nAnd so to bed."
    assert (
        book(text)[0][0].text == "I saw the miller and his boy come home from market very discontented,\nAnd so to bed."
    )
    (prose,), _ = book("The water-wheel stood still. He was discon-\ntented with the water-\nwheel.", prose=True)
    assert prose.text == "The water-wheel stood still.\nHe was discontented with the water-wheel."


@pytest.mark.parametrize(
    ("elsewhere", "word"),
    [
        ("", "wellknown"),
        ("It was well done, as is known.", "well-known"),
        ("All was well: a well-made and well-kept mill.", "well-known"),
        ("\n\n".join([PROSE] * 25), "well-known"),
        ("\n\n".join([PROSE] * 25) + "\n\nThe prin-\nter.", "wellknown"),
    ],
    ids=["no evidence", "both halves", "like compounds", "no word is divided", "another is divided"],
)
def test_a_compound_keeps_its_hyphen_at_a_line_s_end_if_the_book_shows_it(book, elsewhere, word):
    (prose,), _ = book(f"He was a well-\nknown man.\n\n{elsewhere}", prose=True)
    assert prose.text.startswith(f"He was a {word} man.")


@pytest.mark.parametrize(
    ("first", "second"),
    [("1", "2"), ("I.", "II."), ("Part the First", "Part the Second"), ("Erster Gesang", "Zweiter Gesang")],
)
def test_a_title_holds_its_numbered_parts(book, first, second):
    poems, _ = book(f"The Long Walk\n\n{first}\n{WEIR}\n\n{HERON}\n\n{second}\n{HERON}\n\n{WEIR}")
    assert titled(poems) == [("The Long Walk", f"{WEIR}\n\n{HERON}\n\n{HERON}\n\n{WEIR}")]


def test_parts_with_titles_and_a_book_s_cantos_are_poems(book):
    poems, _ = book(f"Sketches\n\nI. The Weir\n\n{WEIR}\n\nII. The Heron\n\n{HERON}")
    assert titled(poems) == [("I. The Weir", WEIR), ("II. The Heron", HERON)]
    canto = f"\n\nTHE ARGUMENT\n\n{PROSE}\n\n{WEIR}\n\n{HERON}\n\n\n\n"
    poems, _ = book(f"{HEADER}VALLEY RHYMES\n\n\n\nCANTO I{canto}CANTO II{canto}")
    assert titled(poems) == [("CANTO I", f"{WEIR}\n\n{HERON}"), ("CANTO II", f"{WEIR}\n\n{HERON}")]


def test_titles_that_end_in_a_stop(book, verse):
    text = verse["cs"].replace(";", ".")
    poems, _ = book(f"Večer.\n\n{text}\n\nU starého mlýna.\n\n{text}")
    assert titled(poems) == [("Večer.", text), ("U starého mlýna.", text)]


def test_aphorisms_among_epigrams_are_prose(book):
    poems, aside = book(f"EPIGRAMS\n\nI\n\n{PROSE}\n\nII\n\nNo miller is poor.\n\nIII\n\n{WEIR}")
    assert (titled(poems), "prose among verse" in aside) == ([("EPIGRAMS III", WEIR)], True)


def test_subtitles_epigraphs_notes_and_line_numbers(book):
    text = f"The Weir\n\nA Winter Piece\n\n“Water is slow.”\n\n{WEIR}\n{HERON}\n\n[1] Of horn."
    (poem,), aside = book(text.replace("lantern", "lantern[1]").replace("reeds", "reeds      5"))
    assert (poem.title, poem.meta, aside) == (
        "The Weir",
        {"subtitle": "A Winter Piece"},
        {"epigraph", "note", "note mark"},
    )
    assert (poem.text, poem.labels) == (f"{WEIR}\n{HERON}", [*[None] * 4, "5", *[None] * 3])


@pytest.mark.parametrize("cue", ["{}.\n", "{}\n\n", "{}: ", "  _{}._ ", "{} (aside).\n"])
def test_a_play_has_scenes_speakers_and_prose(book, cue):
    def speech(name, text):
        return f"{cue.format(name)}{text}\n\n"

    text = f"{HEADER}DRAMATIS PERSONAE\n\nMILLER, a miller.\nANN, his daughter.\n\n\n\nACT I\n\nSCENE I. The mill.\n\n"
    text += "Enter MILLER and ANN.\n\n" + speech("MILLER", WEIR) + speech("ANN", f"{HERON} [_Exit._]")
    text += "\n\nSCENE II. The bank.\n\n" + speech("MILLER", HERON) + speech("CARTER", PROSE) + speech("ANN", WEIR)
    poems, aside = book(text + "[Exeunt.]" + FOOTER)
    assert [(x.work, x.meta["act"], x.meta["scene"], x.kind, x.speakers) for x in poems] == [
        ("Valley Rhymes", 1, 1, "verse", ["MILLER"] * 4 + ["ANN"] * 4),
        ("Valley Rhymes", 1, 2, "verse", ["MILLER"] * 4 + ["ANN"] * 4),
        ("Valley Rhymes", 1, 2, "prose", ["CARTER"]),
    ]
    assert [poem.text for poem in poems] == [f"{WEIR}\n\n{HERON}", f"{HERON}\n\n{WEIR}", PROSE.replace("\n", " ")]
    assert {"cast", "stage direction"} <= aside


@pytest.mark.parametrize("prose", [True, False])
def test_a_novel_is_one_document_without_its_headings(book, prose):
    chapters = "".join(f"\n\n\n\nCHAPTER {n}. THE MILL\n\n{PROSE}\n\n“No,” said _he_." for n in ("I", "II"))
    (novel,), aside = book(f"{HEADER}CONTENTS\n\nChapter I.   1\nChapter II.   9{chapters}{FOOTER}", prose=prose)
    assert (novel.kind, novel.author, novel.title) == ("prose", "Poet A", "Valley Rhymes")
    assert novel.text == "\n\n".join([PROSE.replace("\n", " "), "“No,” said he."] * 2)
    assert aside == {"boilerplate", "contents", "heading"}


def test_what_is_set_aside_is_counted_and_listed(store, write, caplog):
    caplog.set_level("INFO", "versestore")
    outcome = versestore.ingest(store, write("a.txt", f"{TWO}\n\n[Illustration: The bank]"), "en", dry_run=True)
    assert outcome.set_aside.to_pylist() == [
        {"file": "a.txt", "reason": "caption", "words": 3, "text": "[Illustration: The bank]"}
    ]
    assert "Words set aside: caption 3." in caplog.text
    with pytest.raises(versestore.VersestoreError, match=r"no text but what was set aside \(caption\)"):
        versestore.ingest(store, write("b.txt", "[Illustration: The bank]"), "en")


def test_a_glossary_of_short_entries_is_no_verse(book):
    entries = [
        "LEAT, a mill stream; I. 4.\n\nLODE, a drain or open cut; I. 9; the word is\nstill used in the fens.",
        "SLUICE, a gate; II. 3.\n\nSTAITHE, a landing place; II. 7. Compare\n‘the old staithe by the mill.’",
        "TOLL, the miller's share; I. 2.\n\nTRUNDLE, a small wheel; II. 1.",
    ]
    text = "\n\n\n\n".join([f"THE WEIR\n\n{WEIR}", f"THE HERON\n\n{HERON}", "GLOSSARY\n\n" + "\n\n\n".join(entries)])
    poems, aside = book(HEADER + text + FOOTER)
    assert (titled(poems), "note" in aside) == ([("THE WEIR", WEIR), ("THE HERON", HERON)], True)
