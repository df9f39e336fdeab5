import json

import openpyxl
import pytest

import versestore
from versestore_plugins.readers.annotated import align


def czech_poem(book):
    def line(text, words, punct, stress, rhyme, *metre):
        words = [dict(zip(("token", "lemma", "morph", "xsampa"), word.split(), strict=True)) for word in words]
        metre = dict(zip(("type", "foot", "pattern"), metre, strict=True))
        return {"text": text, "words": words, "punct": punct, "stress": stress, "rhyme": rhyme, "metre": [metre]}

    mill = ["Mlýn mlýn NNIS1 mli:n", "mlčí mlčet VB-S- ml=t_Si:"]
    meadow = ["byls být VpYS- bIls", "v v RR--6 v", "louce louka NNFS6 lo_ut_sE"]
    first = line("„Mlýn mlčí...", mill, {"0": "„", "2": "..."}, "010", 4, "J", "1", "WSW")
    second = line("byl’s v louce,", meadow, {"3": ","}, "110", 5, "N", "", "XXX")
    body = [[first], [second, line("Mlýn mlčí", mill, {}, "100", 4, "D", "1", "SVW")]]
    author, biblio = (
        {"name": "Pen Name", "identity": "Poet A", "born": 1850},
        {"p_title": "Mlýn", "b_title": book, "year": "[1890]", "place": "Praha", "motto": None},
    )
    return json.dumps([{"p_author": author, "biblio": biblio, "book_id": book, "poem_id": "01", "body": body}])


def test_czech_corpus(read, write):
    files = write("1.json", czech_poem("0001")), write("2.json", czech_poem("0002").encode("utf-16"))
    poem, other = read(*files, lang=None)
    assert (poem.source_id, other.source_id) == ("0001-01", "0002-01")
    assert (poem.lang, poem.author, poem.born, poem.title, poem.work, poem.year) == (
        "cs",
        "Poet A",
        1850,
        "Mlýn",
        "0001",
        1890,
    )
    assert dict(poem.meta) == {"book_id": "0001", "place": "Praha", "pseudonym": "Pen Name"}
    assert poem.forms[:2] == [["„", "Mlýn", "mlčí", "..."], ["byl’s", "v", "louce", ","]]
    assert poem.phonemes[:2] == [[None, "m l ˈiː n", "m ˈl̩ tʃ iː", None], ["b ˈi l s", "v", "l ˈoʊ ts e", None]]
    assert (poem.upos[1], poem.xpos[1]) == (["AUX", "ADP", "NOUN", "PUNCT"], ["VpYS-", "RR--6", "NNFS6", None])
    assert poem.lemmas[1] == ["být", "v", "louka", ","]
    assert (poem.metre, poem.beats, poem.ending) == (["I1", "F", "D1"], ["010", None, "100"], ["f", "f", "d"])
    assert (poem.stress, poem.rhyme_group, poem.stanza_no) == (["010", "110", "100"], [4, None, 4], [1, 2, 2])
    bare = read(files[0], text_only=True)[0]
    assert (bare.text, bare.forms, bare.stress) == (poem.text, [None] * 3, [None] * 3)


def test_german_corpus(read, write):
    def line(text, tokens, pos, meter=None, measure=None):
        return {"text": text, "tokens": tokens.split(), "pos": pos.split(), "meter": meter, "measure": measure}

    lines = [
        line("Der M&#252;hlen-Bach ruht’,", "Der Müh·len·Bach ruht' ,", "ART NN VVFIN $,", "-+-+-", "iambic.di"),
        line("Leise und still", "Lei·se und still", "ADJD KON", "+--+-+", "iambic.tri.invert"),
        line("Ach", "Ach", "ITJ", "-+--+-+", "iambic.tri.relaxed"),
        line("O", "O", "ITJ"),
    ]
    about = {"author": {"name": "N.A.", "birth": "N.A."}, "title": "Bach", "pub_year": "1800", "booktitle": "N.A."}
    about |= {"genre": "Lyrik", "period": "N.A."}
    data = {"p.1": {"metadata": about, "poem": {"stanza.1": {f"line.{n}": x for n, x in enumerate(lines)}}}}
    (poem,) = read(write("a.json", json.dumps(data)), lang=None)
    assert (poem.source_id, poem.lang, poem.author, poem.born, poem.work, poem.year) == (
        "p.1",
        "de",
        None,
        None,
        None,
        1800,
    )
    assert dict(poem.meta) == {"genre": "Lyrik"}
    assert poem.forms[:2] == [["Der", "Mühlen-Bach", "ruht’", ","], ["Leise", "und", "still"]]
    assert poem.upos[:2] == [["DET", "NOUN", "VERB", "PUNCT"], None]
    assert (poem.metre, poem.beats[0], poem.stress) == (["I2", "I3", "F", None], "01010", [None] * 4)


@pytest.mark.parametrize(
    ("text", "words", "forms"),
    [
        ("'Tis so, mám-li", ["Tis", "so", "mám", "li"], ["'Tis", "so", ",", "mám", "-", "li"]),
        ("‚nein‘ -- 1616 ja", ["nein", "ja"], ["‚", "nein", "‘", "--", "1616", "ja"]),
        ("a cat sat", ["a", "sat"], None),
    ],
)
def test_alignment(text, words, forms):
    assert (align(text, words) or [None])[0] == forms


def test_poetree(read, write):
    contraction = {"multiword": {"form": "del", "id": 1}}
    words = [{"form": "de", "lemma": "de", "upos": "ADP", **contraction}, {"form": "el", "upos": "DET", **contraction}]
    body = [
        {"stanza_id": 1, "text": "del", "part": "I", "words": words},
        {"stanza_id": 1, "text": "río.", "part": "F", "words": [{"form": "río", "lemma": "río", "upos": "NOUN"}]},
        {"stanza_id": 2, "text": "Calla", "part": False},
    ]
    first = {"id": "p1", "title": "Río", "year_created": [1850, 1855], "duplicate": False, "body": body}
    first |= {"author": {"name": "Poet A", "born": 1820}, "source": {"title": "Libro", "year_published": 1860}}
    second = first | {"id": "p2", "year_created": None, "duplicate": "p1", "author": [{"name": "[anonymous]"}]}
    a, b = read(write("1.json", json.dumps(first)), write("2.json", json.dumps(second)), lang="es")
    assert (a.source_id, a.author, a.born, a.work, a.year, a.is_duplicate) == (
        "p1",
        "Poet A",
        1820,
        "Libro",
        1850,
        False,
    )
    assert (b.author, b.year, b.is_duplicate) == (None, 1860, True)
    assert (a.text, a.forms, a.upos[0]) == ("del río.\n\nCalla", [["del", "río", "."], None], ["ADP", "NOUN", "PUNCT"])


def test_conllu(read, write):
    def row(number, form, lemma="_", upos="_", misc="_"):
        return "\t".join([number, form, lemma, upos, *"_____", misc]) + "\n"

    text = (
        "# newdoc id = d1\n# author = Poet A\n"
        + row("1-2", "Al")
        + row("1", "A", "a", "ADP")
        + row("2", "el", "el", "DET")
    )
    text += row("2.1", "x") + row("3", "río", "río", "NOUN", "SpaceAfter=No") + row("4", ".", ".", "PUNCT")
    text += (
        "\n# newpar\n# text = Sí\n"
        + row("1", "Sí")
        + "\n# newdoc id = d2\n# kind = verse\n"
        + row("1", "No", "no", "ADV")
    )
    a, b = read(write("a.conllu", text), lang="es")
    assert (a.source_id, a.author, a.kind, a.text, b.kind, b.text) == (
        "d1",
        "Poet A",
        "prose",
        "Al río.\n\nSí",
        "verse",
        "No",
    )
    assert (a.forms, a.upos, a.lemmas[0]) == (
        [["Al", "río", "."], ["Sí"]],
        [["ADP", "NOUN", "PUNCT"], None],
        ["a", "río", "."],
    )


@pytest.mark.parametrize("shape", ['<doc id="book" author="Poet A">{}</doc>', "{}"])
def test_passages(read, write, shape):
    passage = '<passage author="Poet A"><s><token lemma="pršet" tag="VpNS---XR-AA---">Pršelo</token>'
    passage += "<token>.</token></s><s><token>Ano</token></s></passage>\n"
    a, _ = read(write("book.xml", shape.format(passage * 2)), lang="cs")
    assert (a.author, a.work, a.kind, a.text) == ("Poet A", "book", "prose", "Pršelo.\nAno")
    assert (a.forms, a.upos[0][0], a.lemmas[0][0]) == ([["Pršelo", "."], ["Ano"]], "VERB", "pršet")


def test_json_records_as_programs_write_them(read, write):
    record = {
        "id": 7.0,
        "text": "one\r\ntwo\r\n \r\n\r\nthree",
        "year": 1850.0,
        "born": "c. 1820",
        "title": float("nan"),
        "x": 1,
    }
    scene = {"id": 7, "lines": [{"text": "one"}, {"text": "two"}, "", "three"], "year": "1850", "born": 1820}
    for name, text in {"a.jsonl": f"\n{json.dumps(record)}\n\n", "b.json": json.dumps([scene])}.items():
        (poem,) = read(write(name, text))
        assert (poem.source_id, poem.text, poem.year, poem.born) == ("7", "one\ntwo\n\nthree", 1850, 1820)
    assert len(read(write("c.json", [scene, scene]))) == 2


def test_rhyming_corpus(read, write):
    text = "AUTHOR\tPoet A\n\nTITLE Mill\n\nRHYME a a\n\none\ntwo\n\n"
    text += "RHYME-POEM b\nRHYME a\n\nthree\n\nTITLE Weir\nRHYME a\nfour"
    assert [(p.author, p.title, p.text) for p in read(write("a.txt", text))] == [
        ("Poet A", "Mill", "one\ntwo\n\nthree"),
        ("Poet A", "Weir", "four"),
    ]


TWO = [("Poet A", "Mill", "one, two\n- three\n\nfour"), ("Poet B", "Weir", '"five\nsix"')]


@pytest.mark.parametrize(
    "table",
    [
        'author,title,text\nPoet A,Mill,"one, two\n- three\n\nfour"\nPoet B,Weir,"""five\nsix"""\n',
        "sep=;\nMy poems;;\n\n Poet ;TITLE;Poem;lines\n"
        'Poet A;Mill;"one, two\n- three\n\nfour";3\n;;\nPoet B;Weir;"""five\nsix""";2',
        "author\ttitle\tline\nPoet A\tMill\tone, two\n\t\t- three\n\t\t\n\t\tfour\n"
        'Poet B\tWeir\t"five\nPoet B\tWeir\tsix"\n',
        'author,title,text\nPoet A,Mill,"one, two"\n,,\'- three\n,,\n,,four\nPoet B,Weir,"""five"\n,,"six"""',
        "line;stanza;text;title;author\n"
        '3;2;four;Mill;Poet A\n1;1;"""five";Weir;Poet B\n1;1;one, two;Mill;Poet A\n'
        '2;1;"six""";Weir;Poet B\n2.0;1;- three;Mill;Poet A\n',
    ],
)
def test_a_row_for_each_poem_or_line(read, write, table):
    assert [(poem.author, poem.title, poem.text) for poem in read(write("a.csv", table))] == TWO


def test_line_numbers_that_start_again_part_poems(read, write):
    table = "author,line_no,text\nA,1,one\nA,2,two\nA,1,three\n"
    assert [poem.text for poem in read(write("a.csv", table))] == ["one\ntwo", "three"]


@pytest.mark.parametrize("typed", ["E\u0301té", "ÉTÉ", "Été."])
@pytest.mark.parametrize("numbers", ["line_no", "weight"])
def test_a_title_that_is_typed_otherwise_in_one_row_parts_no_poem(read, write, typed, numbers):
    table = f"title,{numbers},text\n{typed},1,one\nÉté,2,two\nÉté,3,three\n"
    assert [(poem.title, poem.text) for poem in read(write("a.csv", table))] == [("Été", "one\ntwo\nthree")]


def test_lines_with_no_author_do_not_join_the_poem_above(read, write):
    poems = read(write("a.csv", "author,text\nA,one\nA,two\n,three\n,four"))
    assert [(poem.author, poem.text) for poem in poems] == [("A", "one\ntwo"), (None, "three\nfour")]


def test_excel(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [[], [None, "Author", "Title", "Text", "Year"], *([None, *poem, 1850.0] for poem in TWO)]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert [(p.author, p.title, p.text, p.year) for p in read(tmp_path / "a.xlsx")] == [(*poem, 1850) for poem in TWO]


def test_a_metadata_table_beside_the_texts(read, write, tmp_path, others, caplog):
    for name, text in zip(("Poet A/1.txt", "Poet A/2.txt", "3.txt"), others, strict=False):
        write(f"c/{name}", text)
    table = write(
        "c/metadata.csv", "Filename;Author;Year\nPoet A\\1.txt;;1850\n2;unknown;\n3.TXT;Poet C;1 900\n9.txt;Poet D;\n"
    )
    assert [(p.author, p.year) for p in read(tmp_path / "c")] == [("Poet C", 1900), ("Poet A", 1850), (None, None)]
    assert "9.txt" in caplog.text
    with pytest.raises(versestore.VersestoreError, match="give the texts too"):
        read(table)
