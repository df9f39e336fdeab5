import pytest

import versestore
from versestore.plugin import Source
from versestore_plugins.readers.tei import TeiReader

HEADER = """<teiHeader><fileDesc><titleStmt><title>Book</title><author>Poet A (1801-1870)</author></titleStmt>
<publicationStmt><date>2020</date></publicationStmt><sourceDesc><bibl><date>1840</date></bibl></sourceDesc></fileDesc>
</teiHeader>"""


def tei(body, attributes='xmlns="http://www.tei-c.org/ns/1.0"', around=""):
    return f"<TEI {attributes}>{HEADER}<text>{around}<body>{body}</body></text></TEI>"


def lg(*lines, attributes=""):
    return f"<lg {attributes}>{''.join(f'<l>{line}</l>' for line in lines)}</lg>"


@pytest.mark.parametrize("attributes", ['xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en-GB"', 'xml:lang="eng"'])
def test_header(read, write, attributes):
    front = f"<front>{lg('a dedication')}</front>"
    (poem,) = read(write("a.xml", tei(lg("one", "two") + lg("three"), attributes, front)), lang=None)
    assert (poem.author, poem.born, poem.title, poem.year, poem.lang) == ("Poet A", 1801, "Book", 1840, "en")
    assert (poem.source_id, poem.text) == ("a.xml", "one\ntwo\n\nthree")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("<hi>T</hi>he mil<pb/>ler's <persName>son</persName>", "The miller's son"),
        ("the weir<note>a dam, <l>see</l> above</note>, at night", "the weir, at night"),
        ("the <choice>\n<sic>wier</sic>\n<corr>weir</corr>\n</choice>s", "the weirs"),
        (
            "<choice><orig>olde</orig><reg>old</reg></choice> <choice><abbr>St</abbr><expan>Saint</expan></choice>",
            "old Saint",
        ),
        (
            "the <app><rdg>dam</rdg> <lem>weir</lem></app> and <app><rdg>mill</rdg><rdg>hill</rdg></app>",
            "the weir and mill",
        ),
        ("the <del>old</del> <subst><del>d</del>\n<add>w</add></subst>eir", "the weir"),
        ("the mil-\n <lb break='no'/>ler<lb/>sleeps<!-- no -->", "the miller sleeps"),
        ("go<stage>aside</stage>home <gap><desc>lost</desc></gap>", "go home […]"),
        ("<w>the</w><w>weir</w><pc>,</pc><w>then</w>", "the weir, then"),
        ("the&nbsp;caf&eacute; &amp; <![CDATA[a<b]]>", "the café & a<b"),
    ],
)
def test_one_reading_text(parse, line, text):
    assert parse("tei", tei(lg(line)))[0].text == text


@pytest.mark.parametrize(
    ("body", "poems"),
    [
        (
            f"<div><head>A</head>{lg('a')}{lg('b')}</div><div><head>B</head>{lg('c')}</div>",
            [("A", "a\n\nb"), ("B", "c")],
        ),
        (
            f"<lg type='poem'><head>A</head><lg>{lg('a')}{lg('b')}</lg></lg><lg type='sonnet'>{lg('c')}</lg>",
            [("A", "a\n\nb"), (None, "c")],
        ),
        ("<lg><head>A</head><l>a</l></lg><lg><head>B</head><l>b</l></lg>", [("A", "a"), ("B", "b")]),
        ("<head>A</head><lg><head>I</head><l>a</l></lg><lg><head>II</head><l>b</l></lg>", [("A", "a\n\nb")]),
        (f"<lg type='octave'>{lg('a')}{lg('b')}</lg><lg type='sestet'>{lg('c')}</lg>", [("Book", "a\n\nb\n\nc")]),
        (
            f"<div type='poem'><epigraph>{lg('x')}</epigraph><div>{lg('a')}</div><div>{lg('b')}</div></div>",
            [("Book", "a\n\nb")],
        ),
        ("<div type='poem'><p>a<lb/>b</p><p>c</p></div>", [("Book", "a\nb\n\nc")]),
        ("<l>a</l><l/><l>b</l>", [("Book", "a\nb")]),
    ],
)
def test_poems_and_stanzas(parse, body, poems):
    assert [(poem.title, poem.text) for poem in parse("tei", tei(body))] == poems


def test_corpus_with_texts_that_inherit_its_author(parse):
    first = tei(lg("a")).replace("Poet A", "Poet B")
    text = f"<teiCorpus>{HEADER}{first}<TEI xml:id='b'><text>{lg('b')}</text></TEI></teiCorpus>"
    assert [(poem.id, poem.author, poem.text) for poem in parse("tei", text)] == [
        (None, "Poet B", "a"),
        ("b", "Poet A", "b"),
    ]


def sp(who, *content):
    return f"<sp><speaker>{who}</speaker>{''.join(content)}</sp>"


def test_drama(read, write):
    scene = """<div type="scene"><head>{}</head><stage>A mill.</stage>
        <sp><speaker>Miller.</speaker><l n="1" real="-+">Who knocks?</l><l n="2" part="I" real="-+">Speak up.</l></sp>
        <sp><speaker>Son</speaker><l n="3" part="M" real="-">It's</l></sp><stage>Pause.</stage>
        <sp><speaker>Wife</speaker><l part="F" real="+">him.</l><l n="5" real="-+">Come in.</l></sp>
        <sp><speaker>Clown</speaker><p><lb n="6"/>Prose. More of <lb n="7"/>it. The end.</p></sp></div>"""
    poems = read(write("a.xml", tei(f"<div type='act' n='III'>{scene.format('One')}{scene.format('Two')}</div>")))
    names = ["Book 3.1", "Book 3.2", "Book 3.1 (prose)", "Book 3.2 (prose)"]
    assert [poem.display_name for poem in poems] == [poem.source_id for poem in poems] == names
    verse, prose = poems[0], poems[2]
    assert (verse.title, verse.work, dict(verse.meta)) == ("One", "Book", {"act": "3", "scene": "1", "type": "scene"})
    assert (verse.text, verse.stress) == ("Who knocks?\nSpeak up. It's him.\n\nCome in.", ["01", "0101", "01"])
    assert (verse.speaker, verse.label) == (["Miller", "Miller", "Wife"], ["1", "2", "5"])
    assert verse.is_shared == [False, True, False]
    assert (prose.kind, prose.text) == ("prose", "Prose.\nMore of it.\nThe end.")
    assert (prose.speaker, prose.label) == (["Clown"] * 3, ["6", "6", "7"])


def test_the_parts_of_a_play_are_named_and_other_hands_left_out(read, write):
    def div(attributes, head, *inside):
        return f"<div {attributes}><head>{head}</head>{''.join(inside) or sp('A', f'<l>{head} word</l>' * 3)}</div>"

    body = div("type='encomium'", "To my friend", "<l>Praise</l>") + div("type='prologue'", "The Prologue")
    body += div(
        "type='play'", "BOOKE", div("", "ACT II", div("", "Scene 4"), div("", "Last"), div("type='chorus'", "C"))
    )
    body += div("type='act'", "Actus Tertius") + div("type='poem'", "An Elegy", "<l>Alas</l>")
    assert [poem.display_name for poem in read(write("a.xml", tei(body)))] == [
        "Book Prologue",
        "Book 2.4",
        "Book 2.5",
        "Book Act 2 Chorus",
        "Book Act 3",
        "An Elegy",
    ]


def test_a_character_has_one_name(parse):
    speeches = [("#m", "Mil."), ("#m", "Mi."), ("#s", "SERVANT"), ("#s", "SERVANT"), ("#s", "SER."), ("#m #w", "Both")]
    body = "".join(f"<sp who='{who}'><speaker>{heading}</speaker><l>Ay.</l></sp>" for who, heading in speeches)
    cast = "<person xml:id='m'><persName>Miller</persName></person><person xml:id='w'><name>Wife</name></person>"
    (play,) = parse("tei", tei(body).replace("</teiHeader>", f"{cast}</teiHeader>"))
    assert play.speakers == ["Miller", "Miller", "Servant", "Servant", "Servant", "Miller & Wife"]
    cast += "<personGrp xml:id='s'><name>Lords, Servants, and Soldiers</name></personGrp>"
    assert parse("tei", tei(body).replace("</teiHeader>", f"{cast}</teiHeader>"))[0].speakers == play.speakers


@pytest.mark.parametrize(
    ("source", "events", "year"),
    [
        ("<bibl type='digitalSource'><bibl><date>1980</date></bibl></bibl>", {"print": 1790, "written": 1785}, 1785),
        ("<bibl><date>1850</date></bibl>", {"print": 1790, "premiere": 1788}, 1788),
        ("<bibl type='digitalSource'><bibl><date>1980</date></bibl></bibl>", {}, None),
        ("<biblFull><availability/><date>May, 2015</date></biblFull><biblFull><date>1639.</date></biblFull>", {}, 1639),
        ("<bibl><date>2003</date></bibl>", {}, 2003),
    ],
)
def test_the_year_is_never_the_e_text_s(read, write, source, events, year):
    listed = "".join(f"<event type='{kind}' when='{when}'/>" for kind, when in events.items())
    text = tei(lg("a")).replace("<bibl><date>1840</date></bibl>", source)
    text = text.replace("<text>", f"<standOff><listEvent>{listed}</listEvent></standOff><text>")
    assert read(write("a.xml", text))[0].year == year


def test_types_and_classes_are_kept(read, write):
    classes = (
        "<textClass><classCode scheme='text_genre'>Lyrik</classCode><keywords><term>mills</term></keywords></textClass>"
    )
    poem = "<div type='textpart' subtype='poem' n='7'><lg type='strophe'><head>Men</head><l>a</l></lg>"
    poem += "<lg><head>Maids</head><l>b</l></lg></div>"
    text = tei(f"<div type='book' n='2'>{poem}</div>").replace(
        "</teiHeader>", f"<profileDesc>{classes}</profileDesc></teiHeader>"
    )
    (poem,) = read(write("a.xml", text))
    assert poem.text == "a\n\nb"
    assert dict(poem.meta) == {
        **{"book": "2", "genre": "Lyrik", "keywords": "mills", "n": "7"},
        **{"stanza_types": "strophe", "subtype": "poem", "type": "textpart"},
    }


def test_a_gap_shows_and_a_lost_line_keeps_its_place(read, write):
    body = """<lg met="-+-+/-+" rhyme="abab"><l>the we<gap extent="1 letter"><desc>•</desc></gap>r</l><l><gap/></l>
        <l>c</l><gap quantity="2" unit="line"/><l>f</l><l><gap extent="2 lines"/></l><gap reason="music"/></lg>"""
    (poem,) = read(write("a.xml", tei(body)))
    assert poem.text.split("\n") == ["the we[…]r", "[…]", "c", "[…]", "[…]", "f", "[…]", "[…]"]
    assert (poem.metre, poem.rhyme_group) == (["I2", "I1"] * 4, [1, 2, 1, 2, 3, 4, 3, 4])


@pytest.mark.parametrize(("first", "last"), [("", "prev='#a'"), ("next='#c'", ""), ("next='#c'", "prev='#a' part='F'")])
def test_a_part_joins_the_line_that_a_pointer_names(parse, first, last):
    body = f"<l xml:id='a' {first}>one</l><l next='#nowhere'>between</l><l xml:id='c' {last}>two</l>"
    assert parse("tei", tei(body))[0].text == "one two\nbetween"


def test_verse_in_paragraphs_is_told_from_prose_by_its_capitals(parse):
    verse = "<p>Das Rad steht still,<lb/>Der Bach ist zu-<lb/>gefroren,<lb/>Kein Wagen kommt,<lb/>Kein Sack.<lb/></p>"
    prose = "<p>Das ist mir gleich, ich<lb/>gehe heim und ko-<lb/>che mir eine<lb/>Suppe.</p>"
    found = parse("tei", tei(f"<div>{sp('A', verse)}{sp('B', prose)}</div>"))
    assert [(poem.kind, poem.text) for poem in found] == [
        ("verse", "Das Rad steht still,\nDer Bach ist zugefroren,\nKein Wagen kommt,\nKein Sack."),
        ("prose", "Das ist mir gleich, ich gehe heim und koche mir eine Suppe."),
    ]


def test_a_stage_direction_does_not_end_a_sentence(parse):
    speech = sp("A", "<p>He held it</p><stage>(shows how)</stage><q>thus. Then he left.</q>")
    assert parse("tei", tei(speech + sp("B", "<p>Well</p>")))[0].text == "He held it thus.\nThen he left.\n\nWell"


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        ("", "a la fuente fría"),
        ("<!--A la fuente fría,-->", "A la fuente fría,"),
        ("<span type='raw'>A la fuente fría,</span>", "A la fuente fría,"),
        ("<!--check this-->", "a la fuente fría"),
    ],
)
def test_lines_analysed_into_syllables(read, write, printed, text):
    words = "\n".join(f"<w lemma='x'>{word}</w>" for word in ("a|", "la|", "fuen|te|", "frí|a|"))
    (poem,) = read(write("a.xml", tei(f"<l met='-|-|3|-|5|-|'>{printed}\n{words}</l>")), lang="es")
    assert (poem.text, poem.stress, poem.lemmas[0][:4]) == (text, ["001010"], ["x"] * 4)


def test_all_that_is_left_out_is_listed(write):
    body = f"""<div type='act'><head>one</head><list><item>two</item></list><div type='scene'><head>I</head>
        <stage>three</stage>
        {sp("A", "<l>kept<note>four</note> <choice><sic>five</sic><corr>too</corr></choice></l>")}</div></div>"""
    path = write("a.xml", tei(body, around="<front><p>six</p></front>"))
    source = Source(path, lambda: path.open("rb"))
    assert [poem.text for poem in TeiReader().read(source)] == ["kept too"]
    assert {text: reason for reason, text in source.aside} == {
        **{"one": "heading", "two": "loose text", "three": "stage direction"},
        **{"four": "note", "five": "variant", "six": "front matter"},
    }


def test_a_line_s_own_met_overrides_its_group_s(read, write):
    (poem,) = read(write("a.xml", tei('<lg met="-+|-+/"><l>a</l><l met="-+|-+|-+">b</l><l>c</l></lg>')))
    assert poem.metre == ["I2", "I3", "I2"]


def test_declared_metrical_symbols(read, write):
    declared = "<encodingDesc><metDecl><metSym value='T' terminal='false'>+-</metSym></metDecl></encodingDesc>"
    text = tei(lg("a", attributes="met='TTT'")).replace("</teiHeader>", f"{declared}</teiHeader>")
    assert read(write("a.xml", text))[0].metre == ["T3"]


def test_met_and_real(read, write):
    (own,) = read(write("a.xml", tei('<l met="+--+-">a</l><l>b</l><l met="">c</l>')))
    assert (own.stress, own.metre) == (["10010", None, None], [None] * 3)
    body = '<lg met="-+|-+|-+/-+|-+-/"><l real="+-|-+|-+">a</l><l>b</l><l met="+-+" real="+--">c</l></lg>'
    (both,) = read(write("a.xml", tei(body)))
    assert (both.stress, both.beats) == (["100101", None, "100"], ["010101", "01010", "101"])
    assert (both.metre, both.ending) == (["I3", "I2", "T2"], ["m", "f", "m"])


@pytest.mark.parametrize(
    ("body", "groups"),
    [
        (
            lg(*"1234", attributes="rhyme='abab'") + lg(*"1234", attributes="rhyme='a-a-'"),
            [1, 2, 1, 2, 3, None, 3, None],
        ),
        (lg(*"123", attributes="rhyme='cde'") + lg(*"123", attributes="rhyme='dce'"), [1, 2, 3, 2, 1, 3]),
        (lg(*"123", attributes="rhyme='cde'") * 2, [1, 2, 3, 1, 2, 3]),
        ("".join(lg(*"12", attributes=f"rhyme='{x}'") for x in ("aa", "bb", "aa", "bb")), [1, 1, 2, 2, 3, 3, 4, 4]),
        ("".join(lg(*"123", attributes=f"rhyme='{x}'") for x in ("aba", "bcb")), [1, 2, 1, 2, None, 2]),
        (lg(*"1234", attributes="rhyme='abcb'") * 2, [None, 2, None, 2, None, 5, None, 5]),
        (lg(*"1234", attributes="rhyme='aa'"), [1, 1, 2, 2]),
        ("<lg><l rhyme='a'>1</l><l rhyme='b'>2</l></lg><lg><l rhyme='b'>3</l></lg>", [None, 2, 2]),
        (lg("a <rhyme label='a'>day</rhyme>", "a <rhyme label='a'>way</rhyme>"), [1, 1]),
        (lg(*"1234567", attributes="rhyme='unknown'"), [None] * 7),
    ],
)
def test_rhyme_also_across_stanzas(read, write, body, groups):
    assert read(write("a.xml", tei(body)))[0].rhyme_group == groups


def test_tagged_words(read, write):
    (poem,) = read(write("a.xml", tei(lg('<w lemma="mill" pos="NOUN">Mills</w> <w lemma="turn" pos="VERB">turn</w>.'))))
    assert (poem.forms, poem.lemmas) == ([["Mills", "turn", "."]], [["mill", "turn", "."]])
    assert poem.upos == [["NOUN", "VERB", "PUNCT"]]


def test_a_novel_is_prose_though_it_quotes_a_song(read, write):
    paragraph = "<p>It rained.<note>No.</note> We <hi>sang</hi>.</p>"
    body = f"<div><head>One</head>{paragraph * 9}<quote><l>La la</l></quote></div>"
    (novel,) = read(write("a.xml", tei(body)))
    assert (novel.kind, novel.work, novel.text) == ("prose", "Book", "It rained.\nWe sang.\n\n" * 9 + "La la")


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("ISO-8859-2", "latin2"), ("UTF-8", "utf-16"), ("UTF-8", "cp1250"), ("ISO-8859-2", "utf-8")],
)
def test_declared_encodings(read, write, declared, actual):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + tei(lg("šťastný kůň"))
    assert read(write("a.xml", text.encode(actual)), lang="cs")[0].text == "šťastný kůň"


def test_only_internal_entities_are_expanded(read, write):
    assert (
        read(write("a.xml", '<!DOCTYPE TEI SYSTEM "absent.dtd" [<!ENTITY w "weir">]>' + tei(lg("&w;"))))[0].text
        == "weir"
    )
    other = write("other.txt", "from another file")
    with pytest.raises(versestore.VersestoreError, match="never read"):
        read(write("b.xml", f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{other.as_uri()}">]>' + tei(lg("a &x;"))))


def test_the_rhymes_of_an_export_by_the_first_version_are_read(parse):
    lines = '<l rhyme="1">The day</l><l>was long</l><l rhyme="1">and grey</l>'
    text = f'<text><body><div type="poem" vs:layers="rhyme"><lg>{lines}</lg></div></body></text>'
    (poem,) = parse("tei", f'<TEI xmlns:vs="urn:x-versestore:tei" vs:kind="verse">{text}</TEI>')
    assert poem.annotation["rhyme_group"] == [1, None, 1]


def test_commendatory_verses_within_others_are_set_aside_once(store, write):
    speech = "<sp><speaker>Ann</speaker><l>The miller keeps his lantern lit</l><l>And by the weir he sits</l></sp>"
    praise = '<div type="encomia"><div type="encomium"><l>Praise the play</l></div></div>'
    path = write("a.xml", f'<TEI><text><body>{praise}<div type="act">{speech}</div></body></text></TEI>')
    assert versestore.list_stretches(store, path, lang="en")["text"].to_pylist().count("Praise the play") == 1
