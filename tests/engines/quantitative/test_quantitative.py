"""The engine without a language's folder. The lines are ancient, and model-labelled."""

import doctest
from pathlib import Path

import pytest

from versestore import VersestoreError
from versestore_plugins.engines.quantitative import METRES, Join, Metre, Quantities, Role, metres, rules, scan_text
from versestore_plugins.layers.verse import NAMED_LINES

GREEK = Quantities(
    vowels="αεηιουω",
    double="ζξψ",
    mutes="πβφτδθκγχ",
    liquids="λρμν",
    joins=(
        Join("ε(?=[ωα])", Role.SLURRED, -4),
        Join("ι(?<=[αεου]ι)|υ(?<=[αεηο]υ)", Role.OFFGLIDE, 6),
    ),
    lengths={"[ηω]": 9, "[εο]": -9, "[αιυ]": -1},
    elided="(?!)",
)


@pytest.mark.parametrize("module", [rules, metres])
def test_the_examples_of_the_rule_classes_hold(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed


def test_the_manual_s_example_holds():
    page = Path(__file__).parents[3] / "docs" / "languages.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_greek_needs_only_rules():
    poem = """μῆνιν ἄειδε θεὰ Πηληϊάδεω Ἀχιλῆος
    οὐλομένην, ἣ μυρί' Ἀχαιοῖς ἄλγε' ἔθηκε
    ἄνδρα μοι ἔννεπε, Μοῦσα, πολύτροπον, ὃς μάλα πολλὰ"""
    assert [line[:2] for line in scan_text(poem, GREEK)] == [
        ("hexameter", "1001001110010011"),
        ("hexameter", "100111001110011"),
        ("hexameter", "10010010010010011"),
    ]


def test_a_person_may_type_every_metre():
    assert {metre.name for metre in METRES} == set(NAMED_LINES)


def test_faulty_rules_say_what_is_wrong():
    with pytest.raises(VersestoreError, match="The metre mine has the feet '-uu --'"):
        Metre("mine", "-uu --")
    with pytest.raises(VersestoreError, match="'ae' must match one letter"):
        scan_text("saecula", Quantities(joins=(Join("ae", Role.OFFGLIDE, 6),)))
