"""Old and modern spellings of Russian. The verse is model-written."""

import pytest

from versestore.plugin import find_language

KEYS = find_language("ru").spelling_keys
ALIKE = """
    лес/лѣсъ/лѣ́съ мир/міръ/миръ/мiръ/мѵръ Фёдор/Федор/Ѳедоръ/Ѳёдоръ звёзды/звезды/звѣзды/звѣ̈зды/звёзды/звëзды
    замок/за́мок/замо́къ/зáмок/замóк/замо̀к доброго/добраго синего/синяго большого/большаго лучшего/лучшаго злого/злаго
    новые/новыя злые/злыя синие/синія другие/другія осенние/осеннія вьющиеся/вьющіяся вьющегося/вьющагося её/ее/ея
    они/онѣ одних/однѣхъ бесстрашный/безстрашный рассказ/разсказъ восстать/возстать исчез/изчезъ из-за/изъ-за
    чёрт/черт/чортъ подъезд/подъѣздъ/под'езд/под’езд счастье/щастье идти/итти в/въ сердце/cердце/сеpдцe
"""


@pytest.mark.parametrize("spellings", ALIKE.split())
def test_spellings_of_a_word_share_a_key(spellings):
    assert len(set(KEYS(spellings.split("/")))) == 1


def test_forms_that_an_author_chooses_keep_their_own_keys():
    words = "мой мои волнение волнения волненье рукой рукою же ж брат брать он она они сел съел выя вые the"
    assert len(set(KEYS(words.split()))) == len(words.split())
