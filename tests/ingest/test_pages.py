"""HTML, EPUB, Markdown and Word, as sites and programs write them. The verse is model-written."""

import io
import zipfile

import pytest

import versestore

A = ["The miller keeps his lantern lit,", "And by the weir he loves to sit;"]
B = ["But when the frost is on the stone", "He walks along the bank alone."]
TEXT = "\n".join([*A, "", *B])


def stanzas(stanza, line="{}", between=""):
    return "\n".join(stanza.format(between.join(map(line.format, lines))) for lines in (A, B))


BREAKS = stanzas("<p>{}</p>", between="<br>\n")


@pytest.mark.parametrize(
    "body",
    [
        BREAKS,
        "<pre>\n" + TEXT + "\n</pre>",
        f'<div style="white-space: pre-line">{TEXT}</div>',
        '<div class="poem"><p>' + TEXT.replace("\n", "<br />\n") + "</p></div>",
        stanzas('<div class="stanza">{}</div>', '<span class="i0">{}<br /></span>\n'),
        stanzas('<div class="stanza">{}</div>', '<span class="i2">{}</span>'),
        stanzas('<div class="stanza">{}</div>', '<div class="verse indent0">{}</div>'),
        stanzas('<div class="stanza">{}</div>', "<p>{}</p>"),
        stanzas('<div class="ws-poem-stanza">{}</div>', '<span class="ws-poem-line">{}<span><br></span></span>'),
        stanzas("{}<div><br></div>", "<div>{}<br></div>"),
        stanzas("{}<p>&nbsp;</p>", "<p class=MsoNormal>{}</p>"),
        stanzas("<table>{}</table>", "<tr><td>{}</td><td>5</td></tr>"),
        BREAKS.replace("lantern", 'lan<span class="pagenum">[Pg 3]</span>tern<a href="#n1">[1]</a><!-- x -->'),
        BREAKS.replace("The", '<img src="t.png" alt="T">he')
        + '<div class="footnote"><p>Of horn,<br>and old.</p></div>',
        BREAKS
        + "<script>document.write('no')</script><p hidden>no<br>no</p><p><a href=a>Back</a><br><a href=b>On</a></p>",
        "</body></html>" + "<font>" * 400 + BREAKS,
    ],
)
def test_verse_however_it_is_marked_up(parse, body):
    page = f"<html><body><nav>Home<br>About</nav><h2>The Weir</h2>{body}<footer>Write to us<br>today</footer>"
    assert [(poem.title, poem.text) for poem in parse("html", page)] == [("The Weir", TEXT)]


def test_a_wiki_page(read, write):
    page = f"""<title>Rhymes/The Weir - Wikisource</title>
        <div>Log in<br>Donate</div><h1 id="firstHeading">Rhymes/The Weir</h1>
        <div id="mw-content-text"><div class="ws-noexport"><span id="ws-title">The Weir</span> by
        <span id="ws-author">Poet A</span></div><div class="poem">{BREAKS}</div>
        <div class="licenseContainer">This work is free<br>in most places</div></div>"""
    assert [(x.author, x.title, x.text) for x in read(write("a.html", page))] == [("Poet A", "The Weir", TEXT)]


def test_a_project_gutenberg_page(parse):
    page = f"""<title>Rhymes | Project Gutenberg</title><section class="pg-boilerplate"><h2>The eBook of Rhymes</h2>
        <p><strong>Title</strong>: Rhymes</p><p><strong>Author</strong>: Poet A</p>
        <div><span>*** START OF THE PROJECT GUTENBERG EBOOK RHYMES ***</span></div></section>
        <h1>RHYMES</h1><p>LONDON<br>1850</p><h2>The Weir</h2><h3>(After Horace)</h3>{BREAKS}<h2>Frost</h2>{BREAKS}
        <section><div><span>*** END OF THE PROJECT GUTENBERG EBOOK RHYMES ***</span></div><p>Terms<br>of use</p>"""
    assert [(x.author, x.work, x.title, x.meta, x.text) for x in parse("html", page)] == [
        ("Poet A", "Rhymes", "The Weir", {"subtitle": "(After Horace)"}, TEXT),
        ("Poet A", "Rhymes", "Frost", {}, TEXT),
    ]


def test_bold_lines_are_titles_unless_all_are_bold(parse):
    page = f"<p><b>The weir</b>{BREAKS}<p><b>Frost</b><br>{BREAKS[3:]}"
    assert [(x.title, x.text) for x in parse("html", page)] == [("The weir", TEXT), ("Frost", TEXT)]
    assert [x.text for x in parse("html", stanzas("<p>{}</p>", "<b>{}</b>", "<br>"))] == [TEXT]


def test_bold_titles_as_word_processors_save_them(parse, docx):
    def paragraph(text, style=""):
        return f"<w:p><w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r></w:p>"

    titles, verses = ("The weir", "Frost"), [*A, "", *B]
    word = "".join(paragraph(title, "<w:b/>") + "".join(map(paragraph, verses)) for title in titles)
    page = "".join(f'<p><span class="c1">{title}</span></p>{BREAKS}' for title in titles)
    css = ".c0 {}\n.c1 {\n  font-weight: bold;\n}"
    files = {"docx": docx(word), "html": f"<style>{css}</style>{page}", "epub": epub([page], css=css)}
    for reader, file in files.items():
        assert [(x.title, x.text) for x in parse(reader, file)] == [(title, TEXT) for title in titles], reader
    assert [x.text for x in parse("docx", docx("".join(paragraph(x, "<w:b/>") for x in verses)))] == [TEXT]


def test_a_page_s_declared_encoding_is_used_and_its_declared_language_is_not(read, write, verse):
    page = '<html lang="en"><meta charset="iso-8859-2"><p>' + verse["cs"].replace("\n", "<br>")
    assert [(x.lang, x.text) for x in read(write("a.htm", page.encode("latin2")), lang=None)] == [("cs", verse["cs"])]


def test_a_play_in_a_table(parse):
    def row(name, lines):
        spans = "<br/>".join(f"<span>{line}</span>" for line in lines)
        aside = '<i epub:type="z3998:stage-direction">Aside.</i>'
        return (
            f'<tr><td epub:type="z3998:persona">{name}</td><td epub:type="z3998:verse">{aside}<p>{spans}</p></td></tr>'
        )

    (scene,) = parse("html", f"<h2>Act II</h2><h3>Scene III</h3><table>{row('Ann', A)}{row('Tom', B)}</table>")
    assert (scene.meta, scene.speakers, scene.text) == ({"act": 2, "scene": 3}, ["Ann", "Ann", "Tom", "Tom"], TEXT)


def test_nothing_outside_a_page_is_read(parse, write):
    other = write("other.txt", "outside").as_uri()
    page = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{other}">]><iframe src="{other}"></iframe><p>&e; one<br>two</p>'
    assert "outside" not in " ".join(poem.text for poem in parse("html", page))


def test_a_page_that_nests_too_deep_is_refused_and_not_cut_short(parse):
    with pytest.raises(versestore.VersestoreError, match="cannot be read to the end"):
        parse("html", BREAKS + "<div>" * 5000 + BREAKS)


def test_our_own_pages_and_a_saved_page_s_files_are_passed_over(read, write, tmp_path):
    from versestore.pages.rendering import environment

    write("c/a.html", BREAKS)
    write("c/a_files/frame.html", "<p>Buy<br>now</p>")
    write("c/report.html", environment("versestore.report").get_template("page.html").render() + "<p>One<br>two</p>")
    assert [poem.text for poem in read(tmp_path / "c")] == [TEXT]


def epub(pages, spine=None, css="", **others):
    items = "".join(f'<item id="p{n}" href="t/p%20{n}.xhtml"/>' for n in range(len(pages)))
    order = "".join(f'<itemref idref="p{n}"/>' for n in spine or range(len(pages)))
    about = """<dc:title>Rhymes</dc:title><dc:creator>Poet A</dc:creator><dc:date>2020-01-01</dc:date>
        <dc:creator id="i">Painter B</dc:creator><meta property="role" refines="#i">ill</meta>"""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="e/c.opf"/></container>')
        archive.writestr("e/c.opf", f'<package xmlns:dc="urn:dc">{about}{items}<spine>{order}</spine></package>')
        archive.writestr("e/style.css", css)
        for number, page in enumerate(pages):
            archive.writestr(f"e/t/p {number}.xhtml", f'<?xml version="1.0"?><html><head><title/></head>{page}</html>')
        for name, content in others.items():
            archive.writestr(f"META-INF/{name}.xml", content)
    return data.getvalue()


def test_an_epub(read, write):
    poem = f"""<article epub:type="z3998:poem"><header><hgroup><h2>The Weir</h2><p>A Song</p></hgroup>
        <blockquote epub:type="epigraph">{BREAKS}</blockquote></header><section><h3>I</h3>{BREAKS}</section>
        <section><h3>The Moral</h3><p><span>Go Home</span></p></section></article>"""
    pages = [f'<p class="title">Frost</p>{BREAKS}', poem, f'<body epub:type="backmatter">{BREAKS}</body>']
    assert [
        (x.author, x.work, x.year, x.title, x.text) for x in read(write("a_b.epub", epub(pages, [1, 0, 0, 2])))
    ] == [
        ("Poet A", "Rhymes", None, "The Weir", f"{TEXT}\n\nGo Home"),
        ("Poet A", "Rhymes", None, "Frost", TEXT),
    ]


def test_an_epub_s_author_yields_to_its_folder(read, write, tmp_path):
    write("case/Miller/book.epub", epub([BREAKS]))
    write("case/Miller/loose.txt", "The rain has come\nThe day is done")
    write("case/unknown/book.epub", epub(["<p>The wind is up<br/>The leaves are down</p>"]))
    assert [poem.author for poem in read(tmp_path / "case")] == ["Miller", "Miller", None]


def test_faulty_epubs_are_refused(parse, docx, monkeypatch):
    monkeypatch.setattr("versestore.plugin.source.ANY_EXPANSION_BYTES", 10_000)
    for cause, data in {
        "not an EPUB": docx(""),
        "page is missing": epub([BREAKS], [0, 1]),
        "DRM": epub([BREAKS], encryption='<e><r URI="e/t/p%200.xhtml"/></e>'),
        "expands": epub([" " * 2_000_000]),
    }.items():
        with pytest.raises(versestore.VersestoreError, match=cause):
            parse("epub", data)


@pytest.mark.parametrize(
    "body",
    [
        TEXT,
        TEXT.replace(",\n", ",  \n").replace("stone\n", "stone\\\n"),
        TEXT.replace(",\n", ",<br>\n"),
        "> " + TEXT.replace("\n", "\n> "),
        f"```\n{TEXT}\n```",
        "    " + TEXT.replace("\n", "\n    "),
        TEXT.replace("miller", "*miller*").replace("weir", "[weir](a.html)") + "\n---\n",
        TEXT.replace("lit,", "lit,<!-- x -->") + "\n\n![The bank](a.png)",
    ],
)
def test_markdown(parse, body):
    (poem,) = parse("markdown", f'---\ntitle: "The Weir"\nauthor: Poet A\ntags:\n  - mill\n  - frost\n---\n\n{body}')
    assert (poem.title, poem.author, poem.meta, poem.text) == ("The Weir", "Poet A", {"tags": "mill; frost"}, TEXT)


def test_markdown_keeps_dashes_and_numbers_that_open_a_verse(parse):
    text = "- Who goes there?\n- A friend.\n1850. The year of frost."
    assert [(x.title, x.text) for x in parse("markdown", f"# Rhymes\n\n## One\n{text}\n\n## Two\n{TEXT}")] == [
        ("One", text),
        ("Two", TEXT),
    ]


def test_markdown_keeps_the_lines_between_two_old_quotation_marks(parse):
    text = "`Who goes there?' the miller cried,\nAnd held his lantern high;\n`A friend,' the frost replied."
    assert [poem.text for poem in parse("markdown", text)] == [text]


def test_word_s_deleted_and_hidden_text(parse, docx):
    def paragraph(text, style=""):
        return f"<w:p><w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r></w:p>"

    struck = "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:del><w:r><w:delText>No</w:delText></w:r></w:del></w:p>"
    hidden = paragraph(B[0]).replace("</w:p>", "<w:r><w:rPr><w:vanish/></w:rPr><w:t>No</w:t></w:r></w:p>")
    data = docx(paragraph(A[0]) + struck + paragraph(A[1], '<w:vanish w:val="0"/>') + hidden)
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(renamed := io.BytesIO(), "w") as new:
        new.writestr("word/main2.xml", old.read("word/document.xml"))
        new.writestr("_rels/.rels", '<r><Relationship Type="x/officeDocument" Target="/word/main2.xml"/></r>')
    for file in (data, renamed.getvalue()):
        assert [poem.text for poem in parse("docx", file)] == ["\n".join([*A, B[0]])]
