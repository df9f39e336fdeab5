import unicodedata

import pytest

import versestore
from versestore.plugin.sentences import split_prose, split_sentences

A = "The miller keeps his lantern lit,\nAnd by the weir he loves to sit;"
B = "But when the frost is on the stone\nHe walks along the bank alone."
SONNET = "\n".join(f"The {word} is lying on the floor tonight" for word in "abcdefghijklmn")


@pytest.mark.parametrize(
    ("text", "poems"),
    [
        (f"{A}\n\n{B}\n", [(None, f"{A}\n\n{B}")]),
        (f"The Weir\n\n{A}\n\n{B}", [("The Weir", f"{A}\n\n{B}")]),
        (f"THE WEIR\n{A}", [("THE WEIR", A)]),
        (f"The Weir\n========\n{A}", [("The Weir", A)]),
        (f"The Weir\nby Poet A\n\n{A}", [("The Weir", A)]),
        (f"The Weir\n\nby Poet A\n\n{A}", [("The Weir", A)]),
        (f"# Weir\n{A}\n\n# Frost\n{B}", [("Weir", A), ("Frost", B)]),
        (f"{A}\n\n* * *\n\n{B}", [(None, A), (None, B)]),
        (f"{A}\n***\n{B}\n-----\n", [(None, A), (None, B)]),
        (f"{A}\f{B}", [(None, A), (None, B)]),
        (f"Weir\n\n{A}\n\n* * *\n\nFrost\n\n{B}", [("Weir", A), ("Frost", B)]),
        (f"Weir\n\n{A}\n\nFrost\n\n{B}", [("Weir", A), ("Frost", B)]),
        (f"COLLECTED VERSE\n\n\nWeir\n\n{A}\n\n\nFrost\n\n{B}", [("Weir", A), ("Frost", B)]),
        (f"{A}\n\n{B}\n\n\n\n{B}", [(None, f"{A}\n\n{B}"), (None, B)]),
        (f"{A}\n\n\n{B}\n\n{A}", [(None, f"{A}\n\n{B}\n\n{A}")]),
        (f"I.\n\n{A}\n\nII.\n\n{B}", [("I.", A), ("II.", B)]),
        (f"Weir\n\nI\n{A}\n\nII\n{B}", [("Weir", f"{A}\n\n{B}")]),
        (f"SONNETS\n\n1\n\n{SONNET}\n\n2\n\n{SONNET}", [("SONNETS 1", SONNET), ("SONNETS 2", SONNET)]),
        (f"1. {A}\n\n2. {B}", [(None, f"{A}\n\n{B}")]),
        ("\n".join(f"{n}\t{line}" for n, line in enumerate(SONNET.split("\n"), 1)), [(None, SONNET)]),
        ("\n".join(line + f"   {n}" * (n % 5 == 0) for n, line in enumerate(SONNET.split("\n"), 1)), [(None, SONNET)]),
        (f"Weir\n\n{A}\n{B}\n5 {A}", [("Weir", f"{A}\n{B}\n{A}")]),
        (f"{A}\n{B}\n5\n{A}", [(None, f"{A}\n{B}\n{A}")]),
        ("\n".join(f"\t  {line}  " for line in A.split("\n")), [(None, A)]),
        (SONNET.replace("\n", "\n\n"), [(None, SONNET)]),
        (
            f"Notice\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n{A}\n"
            "*** END OF THE PROJECT GUTENBERG EBOOK X\nTerms",
            [(None, A)],
        ),
    ],
)
def test_titles_numbers_and_separators_are_not_verse(parse, text, poems):
    assert [(poem.title, poem.text) for poem in parse("text", text)] == poems


@pytest.mark.parametrize(
    "text",
    [
        "One line alone",
        "A first line\n\nA second line",
        f"The night was long and no one came,\n\n{A}",
        f"I walked beside the water all the day\n\n{A}",
        f"{A}\n\nAnd that is all\n\n{B}",
        f"{A}\n\nNO MORE",
        f"1616 was a year of frost\n{A}\nAnd I was nearly 21",
        f"{A}\n{B}".upper(),
        f"{A}\n. . . . . . .\n{B}",
        f"{A}\n– – – –\n{B}",
        f"Weir\n{A}",
        f"THE NIGHT WAS LONG AND NO ONE CAME\n{A}",
        "He went to town\nBy London Road",
    ],
)
def test_verse_that_looks_like_a_heading_stays(parse, text):
    assert [poem.text for poem in parse("text", text)] == [text]


def test_verbatim_keeps_every_line(read, write):
    text = f"The Weir\n\n1 {A}\n\n* * *\n\n{B}"
    assert [poem.text for poem in read(write("a.txt", text), verbatim=True)] == [text]


@pytest.mark.parametrize(("lang", "code_page"), [("cs", "cp1250"), ("de", "cp1252"), ("es", "cp1252")])
def test_any_way_of_saving_gives_the_same_text(read, write, verse, lang, code_page):
    text = verse[lang]
    saved = [text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", code_page)]
    saved += [b"\xfe\xff" + text.encode("utf-16-be"), unicodedata.normalize("NFD", text).encode()]
    saved += [text.replace("\n", ending).encode() for ending in ("\r\n", "\r", "\u2028", " \n")]
    saved += [text.replace(" ", "\u00a0").encode(), (text + "\n\x1a").encode()]
    files = [write(f"{number}.txt", data) for number, data in enumerate(saved)]
    for given in (lang, None):
        assert [(poem.lang, poem.text) for poem in read(*files, lang=given)] == [(lang, text)] * len(saved)


def test_encoding_overrides_the_code_page(read, write, verse):
    path = write("a.txt", verse["cs"].encode("iso-8859-2"))
    assert read(path, lang="cs", encoding="latin2")[0].text == verse["cs"]
    with pytest.raises(versestore.VersestoreError, match="not an encoding"):
        read(path, encoding="base64")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("řeka šumí".encode("cp1250"), "--encoding"),
        ("the weir".encode("utf-16-le"), "utf-16-le"),
    ],
)
def test_bytes_that_could_be_misread_are_refused(read, write, data, cause):
    with pytest.raises(versestore.VersestoreError, match=rf"a\.txt.*{cause}"):
        read(write("a.txt", data), lang=None)


def test_other_alphabets_keep_every_word(read, write):
    for lang, text in {
        "el": "Ο ποταμός κυλά αργά\nκάτω από τη γέφυρα",
        "ru": "Река течёт едва-едва\nпод мостом",
    }.items():
        assert read(write("a.txt", text), lang=lang)[0].text == text
    assert read(write("a.txt", text.encode("cp1251")), lang="ru")[0].text == text


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Grey met J. R. Brown.", "“Is it you?” he asked.", "It was I.", "Nobody knew… and so on."],
        ["Am 3. Mai kam Dr. Weiß.", "»Wer da?«", "Z. B. niemand."],
        ["„Stůj!“ zvolal p. Novák.", "– Kdo to?", "Bylo 3.5 míle daleko."],
        ["Llegó el Sr. Gil.", "¿Quién es?", "¡Nadie!"],
    ],
)
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_prose_paragraphs(read, write):
    expected = "It rained all day.\nWe stayed in.\n\nThen it stopped."
    assert split_prose("It rained all day. We stayed in.\nThen it stopped.") == expected
    (poem,) = read(write("a.txt", "It rained all\nday. We stayed\nin.\n\nThen it\nstopped.\n"), prose=True)
    assert (poem.kind, poem.text) == ("prose", expected)


def test_prose_read_as_verse_is_pointed_out(read, write, caplog):
    read(write("a.txt", "It rained on the roof all day. " * 20))
    assert "--prose" in caplog.text


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def test_word_files(read, write, docx):
    style = '<w:style w:styleId="Nadpis1"><w:name w:val="heading 1"/></w:style>'
    heading = '<w:p><w:pPr><w:pStyle w:val="Nadpis1"/></w:pPr>{}</w:p>'
    edited = f"{run('The mil')}{run('ler ')}<w:del><w:r><w:delText>has</w:delText></w:r></w:del>"
    edited += f"<w:ins>{run('keeps')}</w:ins>"
    body = (
        heading.format(run("The weir at night, and after")) + f"<w:p>{edited}</w:p><w:p>{run('his lamp')}</w:p><w:p/>"
    )
    body += f"<w:p>{run('alight')}</w:p>" + heading.format(run("Frost")) + f"<w:p>{run('He walks')}</w:p>"
    assert [(poem.author, poem.title, poem.text) for poem in read(write("Poet A/a.docx", docx(body, style)))] == [
        ("Poet A", "The weir at night, and after", "The miller keeps\nhis lamp\n\nalight"),
        ("Poet A", "Frost", "He walks"),
    ]
    stanzas = "".join("<w:p>" + "<w:r><w:br/></w:r>".join(map(run, x.split("\n"))) + "</w:p>" for x in (A, B))
    assert read(write("b.docx", docx(stanzas)))[0].text == f"{A}\n\n{B}"
