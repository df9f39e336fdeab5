"""Model-written verse, often cut down to its last words, and the scheme a reader would give it."""

import pytest

BLANK = (
    "The ferry had not come, and so we stood / beside the shed and watched the water rise / "
    "until it took the lowest of the steps / and then the rope, and then the iron ring / "
    "My brother said that it would stop by noon / as it had always done when he was small / "
    "but noon went over and the rain kept on / and no one from the village came to look / "
    "We ate the bread that we had meant to sell / and counted branches going down the stream / "
    "A heron landed on the farther bank / and paid us no attention for an hour / "
    "I thought of all the ways we might have gone / the upper road, the bridge behind the mill / "
    "and kept them to myself, because I knew / that he was thinking of the very same / "
    "At dusk a lantern showed among the reeds / and someone called a name that was not ours"
)
ROMANCE = (
    "Bajaba por el camino / un arriero de mañana / con dos mulas y un cencerro / y una manta colorada / "
    "Se detuvo junto al puente / a mirar correr el agua / y le preguntó a una niña / por dónde queda su casa / "
    "Ella no le dijo mucho / porque apenas lo escuchaba"
)


@pytest.mark.parametrize(
    ("lang", "poem"),
    [
        ("es", "de lejos la veía / y apenas si la oía"),
        ("es", "la sombra que se aúna / debajo de la luna"),
        ("en", "The kettle hummed a while to me / its one domestic melody"),
        ("cs", "Šel večer k ní a zpíval jí / a kos mu hvízdal veseleji"),
        ("cs", "Ten hlas se nesl přímo k ní / jak nekonečné volání"),
        ("de", "Ich ging im Regen durch das Thal / und sah dich dort zum letzten Mal"),
        ("de", "Die Wiese liegt in stiller Freude / der Abend steht im grauen Kleide"),
        ("en", "I have no ledger of my love / and nothing that a clerk could prove"),
        ("en", "He wrote it down, and wished to show it / but no one took him for a poet"),
        ("cs", "Ten těžký vůz už sotva nese / a přece dál a dál jen pne se"),
        ("en", "We waited for the rain / and after that, more rain"),
    ],
)
def test_a_couplet_alone_rhymes(scheme, lang, poem):
    assert scheme(lang, poem) == "AA"


@pytest.mark.parametrize(
    ("lang", "poem", "expected"),
    [
        ("en", "the gate / the hill / too late / stood still | a stone / the rain / alone / again", "ABABCDCD"),
        (
            "en",
            "the miller / the door / the garden / the floor | his apron / was white / at morning / at night",
            "-A-A-B-B",
        ),
        ("de", "wir gehen / wir sagen / sie laufen / sie finden", "----"),
        ("cs", "tichá voda / bílá ruka / stará cesta / malá ryba", "----"),
        ("it", "la sera / il vento / la primavera / mi pento", "ABAB"),
        ("fr", "sur le chemin / dans la maison / jusqu'à demain / une autre saison", "ABAB"),
        ("pl", "szeroka woda / zielona trawa / piękna pogoda / gorąca kawa", "ABAB"),
        ("ru", "пришла весна / уснул отец / взошла луна / и дню конец", "ABAB"),
    ],
)
def test_plain_schemes(scheme, lang, poem, expected):
    assert scheme(lang, poem) == expected


def test_a_sonnet_rhymes_across_its_stanza_breaks(scheme):
    sonnet = "la fuente / el prado / dorado / de repente | la frente / cansado / a mi lado / ausente | {} | {}"
    tercets = ("la vida / el cielo / la muerte", "herida / el suelo / la suerte")
    assert scheme("es", sonnet.format(*tercets)) == "ABBAABBACDECDE"
    assert scheme("es", sonnet.format(*tercets) + " | tan fuerte / el día / la mía") == "ABBAABBACDECDEEFF"
    assert scheme("es", sonnet.format(*tercets).replace("|", "/")) == "ABBAABBACDECDE"


def test_an_octave_survives_one_miscopied_ending(scheme):
    sonnet = "las fuentes / el prado / dorado / de repente | las frentes / cansado / a mi lado / ausentes | "
    assert scheme("es", sonnet + "la vida / el cielo / la muerte | herida / el suelo / la suerte") == "ABBAABBACDECDE"


def test_two_rhymes_that_sound_nearly_alike_stay_apart(scheme):
    poem = (
        "the gate / the door / too late / the floor | a seed / a bed / the weed / I said | night / town / light / down"
    )
    assert scheme("en", poem) == "ABABCDCDEFEF"


def test_terza_rima_is_chained(scheme):
    poem = "the road / the light / a load | the night / a stone / the height | alone / the shore / was blown | no more"
    assert scheme("en", poem) == "ABABCBCDCD"


def test_a_sound_that_comes_back_by_chance_is_a_new_group(scheme):
    poem = "the day / the stone / away / alone | the hill / the bay / was still / was grey | tree / door / sea / floor"
    assert scheme("en", poem) == "ABABCDCDEFEF"


def test_the_scheme_decides_a_doubtful_rhyme(scheme):
    rhymed = "the gate / the hill / too late / stood still | the light / the door / at night / the floor | "
    assert scheme("en", rhymed + "the sun / the deep / was gone / asleep") == "ABABCDCDEFEF"
    assert set(scheme("en", BLANK + " / and far behind the hill there was the sun / the boat was late / was gone")) == {
        "-"
    }


def test_repeated_words_rhyme_where_a_poem_is_built_on_them(scheme):
    poem = "the snow / a field / more snow / that field | the road / a house / no road / my house"
    assert scheme("en", poem) == "ABABCDCD"


def test_blank_verse_has_no_rhymes(scheme):
    assert set(scheme("en", BLANK)) == {"-"}


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ("We took the boat, and had no more to say / but sat and waited for the break of day.", "AA"),
        ("The boat was old, but it was all the sea / had left us of our father's property.", "AA"),
        ("We had no more to say / and waited in the shed until the day. | So it began / and so it ended", "----"),
        ("We took the boat, and had no more to say / but sat and waited for the break of day. | It came", "AA-"),
        ("We took the boat, and had no more to say / but sat and waited while the break of day / came on", "---"),
    ],
)
def test_a_couplet_in_blank_verse_counts_where_it_closes_a_scene_or_speech(scheme, added, expected):
    assert scheme("en", f"{BLANK} / {added}") == "-" * 18 + expected


@pytest.mark.parametrize(
    ("lang", "poem", "expected"),
    [
        ("de", "Garten / Wind / Tage / Blick | Rose / Haus / Sonne / Baum", "ababcdcd"),
        ("de", "Ritter / Garten / Vogel / Nadel / Sonne / Klage / Wiese / Wasser / Feuer / Farbe", "-a-a-a-a-a"),
        ("de", "Ritter / Garten / Sonne / Nadel", "----"),
        ("en", "the road / a cat / the stone / his hand | the night / a bed / the time / my neck", "ababcdcd"),
    ],
)
def test_assonance_counts_in_any_language_where_it_is_the_rule(scheme, lang, poem, expected):
    assert scheme(lang, poem) == expected


def test_a_poem_without_breaks_may_change_its_assonance_every_four_lines(scheme):
    poem = "barca / puerto / noche / cielo / calle / luna / perro / lluvia / niño / mesa / pan / puerta"
    assert scheme("es", poem) == "-a-a-b-b-c-c"


def test_line_numbers_and_wordless_lines_are_passed_over(scheme):
    assert scheme("en", "beside the gate, 5 / * * * / it was too late!” [2] / * * *") == "A-A-"


def test_a_romance_has_one_assonance(scheme):
    assert scheme("es", ROMANCE) == "-a-a-a-a-a"


def test_a_romance_keeps_its_assonance_through_full_rhymes_and_a_faulty_line(scheme):
    more = " / Él volvió por su camino / sin decirle nunca adiós / y subió con las dos mulas / sin haber sabido nada"
    assert scheme("es", ROMANCE + more) == "-a-a-a-a-a---a"


def test_assonance_ignores_middle_syllables_and_takes_i_for_e(scheme):
    poem = "sube el río / baja fácil / por el monte / de la tarde / un eco / del aire / la lluvia / los árboles"
    assert scheme("es", poem) == "-a-a-a-a"


def test_a_short_song_may_have_a_single_assonance(scheme):
    assert scheme("es", "Lo que me dijiste ayer / lo he buscado por la casa / y ya no lo encontraré") == "a-a"


def test_each_stanza_may_have_its_own_assonance(scheme):
    poem = "barca / puerto / noche / cielo | calle / luna / perro / lluvia | niño / mesa / pan / puerta"
    assert scheme("es", poem) == "-a-a-b-b-c-c"


def test_full_rhymes_with_the_same_vowels_stay_apart(scheme):
    assert (
        scheme("es", "el prado / el llanto / mi canto / cansado | a mi lado / espanto / el manto / dorado")
        == "ABBAABBA"
    )
