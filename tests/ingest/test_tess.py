"""The files are model-written, around lines of Roman poets."""

import pytest

import versestore

ODES = "<hor. od. 1.1.1>\tMaecenas atavis edite regibus,\n<hor. od. 1.1.2>\to et praesidium et dulce decus meum\n\n"
ODES += "<hor. od. 1.2.1> Iam satis terris nivis atque dirae\n<hor. od. 1.2.1a>\t\n"
ODES += "<hor. od. 1.2.2>grandinis <misit> pater\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_cited_part_is_a_poem(store, tmp_path, encoding):
    (path := tmp_path / "horace.odes.part.1.tess").write_text(ODES, encoding=encoding, newline="\r\n")
    versestore.ingest(store, [path], "la")
    assert store.rows(
        "SELECT author, work, title, label, text FROM lines JOIN poems USING (poem_id) ORDER BY 3, 4"
    ) == [
        ("Horace", "odes", "odes 1.1", "1", "Maecenas atavis edite regibus,"),
        ("Horace", "odes", "odes 1.1", "2", "o et praesidium et dulce decus meum"),
        ("Horace", "odes", "odes 1.2", "1", "Iam satis terris nivis atque dirae"),
        ("Horace", "odes", "odes 1.2", "2", "grandinis <misit> pater"),
    ]


def test_sections_of_prose_are_cut_into_sentences(read, tmp_path):
    sentence = "Gallia est omnis divisa in partes tres, quarum unam incolunt Belgae."
    (path := tmp_path / "caesar.de_bello_gallico.tess").write_text(f"<caes. gal. 1.1> {sentence} {sentence}\n")
    assert [(poem.kind, poem.text) for poem in read(path, lang="la")] == [("prose", f"{sentence}\n{sentence}")]


def test_a_file_without_citations_is_refused(store, tmp_path):
    (path := tmp_path / "a.tess").write_text("Arma virumque cano\n")
    with pytest.raises(versestore.VersestoreError, match=r"a\.tess.*no line begins with a citation"):
        versestore.ingest(store, [path], "la")


def test_the_recipe_takes_the_poets(read, mirror, tmp_path):
    files = {"texts/horace.odes.part.1.tess": ODES, "texts/cicero.brutus.tess": "<cic. brut. 1> Cum", "README.md": "x"}
    versestore.fetch("latin-verse", tmp_path / "out", base_url=mirror("cltk/lat_text_tesserae", files))
    poems = read(tmp_path / "out", lang=None)
    assert [(poem.lang, poem.author, poem.title) for poem in poems] == [("la", "Horace", f"odes 1.{n}") for n in (1, 2)]
