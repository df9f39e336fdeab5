"""Markup, styles and encodings are read as a browser or a word processor shows them. The verse is model-written."""

import io
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from versestore import VersestoreError

A = "The miller keeps his lantern lit,\nAnd by the weir he loves to sit;\nThe frost is on the stone."
B = "A heron stood among the reeds\nAnd watched the water pass\nUntil the day was done."
BOTH = f"{A}\n\n{B}"
RUSSIAN = "Её огонь горит в окне,\nЕё шаги слышны во сне;\nНад мельницей встаёт луна,\nИ над рекою тишина."


def each(form, text, between=""):
    return between.join(form.format(line) for line in text.split("\n"))


def packed(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def texts(poems):
    return [poem.text for poem in poems]


@pytest.mark.parametrize("encoding", ["cp1251", "koi8_r", "cp866"])
@pytest.mark.parametrize("lang", ["ru", None])
def test_russian_in_any_of_its_encodings(read, write, encoding, lang):
    assert texts(read(write("a.txt", RUSSIAN.encode(encoding)), lang=lang)) == [RUSSIAN]


def test_punctuation_that_was_once_read_as_latin_1(read, write):
    assert texts(read(write("a.txt", "Sull\x92acqua l\x92ombra\nva\xe2\x80\x94e torna"), lang="it")) == [
        "Sull’acqua l’ombra\nva—e torna"
    ]


@pytest.mark.parametrize("typed", ["<his> <the lantern>", "<title> lantern", "<a lantern>", "h*s l*ntern"])
def test_what_an_editor_types_in_markdown_is_text(parse, typed):
    text = BOTH.replace("his lantern", typed)
    assert texts(parse("markdown", text)) == [text]


@pytest.mark.parametrize(
    "text",
    [
        each("| {}", BOTH, "\n").replace("weir he", "weir\n  he").replace("| \n", "|\n"),
        each("|\xa0{}", BOTH, "\n"),
        "::: verse\n" + BOTH.replace(",\n", ",\\\n").replace("pass", "pass[^1]^[Slowly.]") + "\n:::\n\n[^1]: A note.",
    ],
)
def test_pandoc_s_verse(parse, text):
    assert texts(parse("markdown", text)) == [BOTH]


@pytest.mark.parametrize(
    "front",
    [
        '+++\ntitle = "Weir: a song"\nauthor = "Poet A"\n+++',
        "---\ntitle: Weir: a song\nauthor:\n  - name: Poet A\n    town: Leeds\n---",
    ],
)
def test_front_matter(parse, front):
    assert [(x.title, x.author, x.text) for x in parse("markdown", f"{front}\n\n{A}")] == [
        ("Weir: a song", "Poet A", A)
    ]


@pytest.mark.parametrize(
    "page",
    [
        f"<p>{each('{}', A, '<br>')}</p><audio src='a.mp3'><p>{each('{}', B, '<br>')}</p>",
        f"<title/><p>{each('{}', A, '<br>')}</p><video>No player</video><pre><![CDATA[{B}]]></pre>",
        f"<table><tr><td>{each('{}', A, '<br>')}</td><td>{each('{}', B, '<br>')}</td></tr></table>",
        "<style>p > .v {display: block}</style>" + "".join(f"<p>{each('<span class=v>{}</span>', x)}" for x in (A, B)),
        f"<style>#a {{white-space: pre-line}}</style><div id=a>{BOTH}</div>",
        f"<meta charset=unicode><pre>{BOTH}</pre>".encode("utf-16"),
    ],
)
def test_a_page_s_verses_are_those_that_a_browser_shows(parse, page):
    assert texts(parse("html", page)) == [BOTH]


def test_an_epub_s_names_and_reading_order(parse):
    items = '<item id="a" href="rivièr.html"/><item id="b" href="b.html"/>'
    book = packed(
        {
            "META-INF/container.xml": '<container><rootfile full-path="p.opf"/></container>',
            "p.opf": f'<package>{items}<itemref idref="a"/><itemref idref="b" linear="no"/></package>',
            "riviXXr.html": f"<pre>{A}</pre>",
            "b.html": f"<pre>{B}</pre>",
        }
    )
    assert texts(parse("epub", book.replace(b"XX", "è".encode()))) == [A]


LINE = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"
STYLES = (
    '<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style>'
    '<w:style w:styleId="T"><w:name w:val="Mine"/><w:basedOn w:val="H"/></w:style>'
    '<w:style w:styleId="E"><w:name w:val="End"/><w:pPr><w:spacing w:after="360"/></w:pPr></w:style>'
)


def styled(style, text):
    return LINE.replace("<w:r>", f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r>').format(text)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (styled("T", "one,") + each(LINE, A) + styled("T", "two,") + each(LINE, B), [A, B]),
        (each(LINE, A) + '<w:p><w:r><w:br w:type="page"/></w:r></w:p>' + each(LINE, B), [A, B]),
        (each(LINE, A.rpartition("\n")[0]) + styled("E", A.rpartition("\n")[2]) + each(LINE, B), [BOTH]),
        ('<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr><w:r><w:t>T</w:t></w:r></w:p>' + each(LINE, A[1:]), [A]),
        (
            each(LINE, A).replace(
                "</w:r>", '</w:r><w:r><w:footnoteReference w:customMarkFollows="1"/><w:t>a</w:t></w:r>'
            ),
            [A],
        ),
    ],
)
def test_word_s_styles_breaks_and_marks(parse, docx, body, expected):
    assert texts(parse("docx", docx(body, STYLES))) == expected


def test_a_page_that_a_word_file_embeds(parse, docx):
    data = io.BytesIO(docx(each(LINE, A) + '<w:p/><w:altChunk w:id="c"/>'))
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("word/_rels/document.xml.rels", '<r><r Id="c" Target="more.htm"/></r>')
        archive.writestr("word/more.htm", f"<pre>{B}</pre>")
    assert texts(parse("docx", data.getvalue())) == [BOTH]
    with pytest.raises(VersestoreError, match="embeds another document"):
        parse("docx", docx('<w:altChunk w:id="c"/>'))


def test_odt_rtf_and_fb2(read, write):
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "text"))
    note = "<text:note><text:note-body><text:p>Of horn.</text:p></text:note-body></text:note>"
    body = "<text:h>Weir</text:h>" + each("<text:p>{}</text:p>", BOTH).replace(
        "lantern", f"<text:a>lantern</text:a>{note}"
    )
    content = f"<office:document-content {spaces}><office:body><office:text>{body}</office:text></office:body>"
    content += "</office:document-content>"
    stanzas = "".join(f"<stanza>{each('<v>{}</v>', x)}</stanza>" for x in (A, B)).replace(
        "lit,", 'lit,<a type="note">1</a>'
    )
    files = {
        "a.odt": packed({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}),
        "b.rtf": r"{\rtf1\outlinelevel0 Weir\par\pard "
        + each(r"{}\par ", BOTH).replace("lit,", r"lit,{\*\footnote Of horn.}")
        + "}",
        "c.fb2": f"<FictionBook><body><section><title><p>Weir</p></title><poem>{stanzas}</poem></section></body>"
        '<body name="notes"><p>Of horn.</p></body></FictionBook>',
    }
    assert [(x.title, x.text) for x in read(*map(write, files, files.values()))] == [("Weir", BOTH)] * 3


def test_a_sheet_with_a_poem_in_each_column(parse):
    def sheet(rows):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.create_sheet().append(["Copied in May"])
        book.save(data := io.BytesIO())
        return data.getvalue()

    poems = parse("xlsx", sheet(zip(f"Weir\n{A}".split("\n"), f"Heron\n{B}".split("\n"), strict=True)))
    assert [(x.title, x.text) for x in poems] == [("Weir", A), ("Heron", B)]
    with pytest.raises(VersestoreError, match="needs a header row"):
        parse("xlsx", sheet([("Poet A", line) for line in A.split("\n")]))


def test_a_parquet_dictionary_counts_at_its_full_size(parse):
    column = pa.DictionaryArray.from_arrays(pa.array([0] * 10_000, pa.int32()), ["word " * 20_000])
    pq.write_table(pa.table({"text": column}), data := io.BytesIO(), compression="zstd")
    with pytest.raises(VersestoreError, match="expands to 1,000,000,000 bytes"):
        parse("parquet", data.getvalue())


def tei(body, header=""):
    return f"<TEI><teiHeader><fileDesc>{header}</fileDesc></teiHeader><text><body>{body}</body></text></TEI>"


@pytest.mark.parametrize(
    "verse",
    [
        "The <gloss>miller</gloss> <ruby><rb>keeps</rb><rt>kips</rt></ruby>",
        "The <restore><del>miller</del></restore><caesura/>keeps",
        "The <expan>mill<abbr>~</abbr><ex>er</ex></expan> keeps",
    ],
)
def test_tei_s_reading_text(parse, verse):
    assert texts(parse("tei", tei(f"<l>{verse}</l>"))) == ["The miller keeps"]


def test_quantities_are_no_stress_and_a_file_s_date_is_no_year(parse):
    header = '<sourceDesc><bibl><date when="1998-03-02"/></bibl></sourceDesc>'
    (poem,) = parse("tei", tei('<div met="Quan=iambic"><l real="0101">The miller keeps</l></div>', header))
    assert (poem.year, poem.annotation) == (None, {})


def test_a_verse_that_the_next_scene_completes(parse):
    scenes = ('<l>He walks alone.</l><l part="I">He comes.</l>', '<l part="F">Good day to you.</l><l>And you.</l>')
    poems = parse("tei", tei("".join(f'<div type="scene"><sp><speaker>A</speaker>{x}</sp></div>' for x in scenes)))
    assert texts(poems) == ["He walks alone.\nHe comes. Good day to you.", "And you."]


def test_a_conllu_document_s_id_in_either_form(parse):
    word = "1\tRain" + "\t_" * 8 + "\n\n"
    assert [x.id for x in parse("conllu", f"# newdoc = a\n{word}# newdoc id = b\n{word}")] == ["a", "b"]
