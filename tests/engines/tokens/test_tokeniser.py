import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from versestore.plugin import APOSTROPHES, plain_spelling
from versestore_plugins.engines.tokens import split_lines

CASES = [
    ("en", "'Tis o'er, and th' old heav'n is ours!", "'Tis o'er , and th' old heav'n is ours !"),
    ("en", "'Come home,' the kettle sang", "' Come home , ' the kettle sang"),
    ("en", "they call it 'rust' or 'moss'", "they call it ' rust ' or ' moss '"),
    ("en", "'Take 'em thro' the millers' gate,' he said", "' Take 'em thro' the millers' gate , ' he said"),
    ("en", "''Twas late,' she said", "' 'Twas late , ' she said"),
    ("en", "'The quotation never closes", "' The quotation never closes"),
    ("en", "we 've lost the kettle 's lid,'", "we 've lost the kettle 's lid , '"),
    ("en", "wind-swept--and cold... 3.14 or 1,000.", "wind-swept -- and cold ... 3.14 or 1,000 ."),
    ("de", "Wir geh'n, ich hab' 'nen Hut", "Wir geh'n , ich hab' 'nen Hut"),
    ("de", "'Ich hab' den Hut' sprach er", "' Ich hab' den Hut ' sprach er"),
    ("de", "‚Nimm den Hut' sprach er/ und ging", "‚ Nimm den Hut ' sprach er / und ging"),
    ("cs", "„Byl-li tam,“ řek' kos", "„ Byl-li tam , “ řek' kos"),
    ("es", "¿Quién va?—¡Nadie!", "¿ Quién va ? — ¡ Nadie !"),
    ("it", "e 'l gatto dorme un po' all'ombra", "e 'l gatto dorme un po' all' ombra"),
    ("el", "Η γάτα κοιμάται, μ' ένα όνειρο.", "Η γάτα κοιμάται , μ' ένα όνειρο ."),
    ("ru", "Ко\u0301шка спит, а кто-то поёт", "Ко\u0301шка спит , а кто-то поёт"),
    ("hi", "बिल्ली सोती है।", "बिल्ली सोती है ।"),
    ("en", "* * *", "* * *"),
    ("en", "ket\u00adtle\u00a0sings 𝔸 🙂", "ket\u00adtle sings 𝔸 🙂"),
    ("en", "", ""),
]


@pytest.mark.parametrize(("lang", "line", "tokens"), CASES)
def test_tokens_in_every_style_of_apostrophe(lang, line, tokens):
    for mark in APOSTROPHES:
        assert split_lines([line.replace("'", mark)], lang).to_pylist() == [tokens.replace("'", mark).split()]


def test_a_quotation_runs_across_lines_but_not_across_poems():
    lines = ["'Nimm den Hut", "und geh' sprach er"]
    assert split_lines(lines, "de", np.array([0, 2]))[1].as_py()[1] == "geh"
    assert split_lines(lines, "de", np.array([0, 1, 2]))[1].as_py()[1] == "geh'"


def test_plain_spelling():
    assert {plain_spelling(f"o{mark}er") for mark in APOSTROPHES} == {"o'er"}
    assert plain_spelling("ﬁn\u00adſter‑e\u0301") == "finster-é"


@given(st.lists(st.text() | st.text("aB1 '’‚-.,\u0301\t"), max_size=6), st.sampled_from(["en", "de", "xx"]))
def test_only_white_space_is_lost(lines, lang):
    for line, forms in zip(lines, split_lines(lines, lang).to_pylist(), strict=True):
        assert "".join(forms).replace(" ", "") == "".join(line.split())
        assert all(form and form in line and form.strip() == form for form in forms)


@given(st.lists(st.text("abT '.-", max_size=20), min_size=1, max_size=5))
def test_a_poem_does_not_depend_on_its_batch(lines):
    together = split_lines(lines, "en", np.arange(len(lines) + 1)).to_pylist()
    assert together == [split_lines([line], "en")[0].as_py() for line in lines]
