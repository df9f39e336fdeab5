"""Scores the reading of plays in plain text against their TEI.

    python benchmarks/plain_plays.py PLAY.xml... [--errors STYLE]

Each play is printed in several styles, with its prose and stage directions. A verse is right if it is stored as verse
with its speaker.
"""

import argparse
import io
import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

from lxml import etree

from versestore.plugin import Source
from versestore.plugin.registry import registry

# How a name is set, its case, what parts two speeches, how a direction is set, and whether scenes have numbers.
STYLES = {
    "NAME. above": ("{}.\n", str.upper, "\n\n", "[{}]", True),
    "NAME alone": ("{}\n\n", str.upper, "\n\n", "_{}_", True),
    "_Name._ in line": ("_{}._ ", str.title, "\n\n", "[_{}_", True),
    "NAME. in line, no blank lines": ("{}. ", str.upper, "\n", "[{}]", True),
    "NAME: above, named scenes": ("{}:\n", str.upper, "\n\n", "({}.)", False),
    "Name above, no blank lines": ("{}\n", str.title, "\n", "({}.)", True),
}


def words(element: Any) -> str:
    return " ".join("".join(element.xpath(".//text()[not(ancestor::stage)] | self::stage//text()")).split())


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def scenes(path: Path) -> list[Any]:
    root = etree.parse(path).getroot()
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    return list(root.xpath("//body//div[sp]"))


def printed(play: list[Any], style: str) -> Iterator[str]:
    cue, case, gap, direction, numbered = STYLES[style]
    for number, scene in enumerate(play, 1):
        yield f"\n\n\n\nSCENE {number}.\n\n" if numbered else "\n\n\n\nA room in the palace\n\n"
        for part in scene.iterchildren("sp", "stage"):
            if part.tag == "stage":
                yield textwrap.fill(direction.format(words(part).strip(".,")), 70) + gap
            elif name := "".join(map(words, part.iter("speaker"))).strip(".,: "):
                lines = (textwrap.fill(words(x), 70) if x.tag == "p" else words(x) for x in part.iter("l", "p"))
                yield cue.format(case(name)) + "\n".join(filter(None, lines)) + gap


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("plays", nargs="+", type=Path)
    parser.add_argument("--errors", choices=STYLES, help="List the errors in one style.")
    options = parser.parse_args()
    plays = list(map(scenes, options.plays))
    print("| Style | Verses | Right | Stored verses that are not | Scenes | Found |\n" + "| --- " * 6 + "|")
    for style in [options.errors] if options.errors else STYLES:
        total: Counter[str] = Counter()
        for play in plays:
            data = "".join(printed(play, style)).encode()
            poems = list(registry().get("reader", "text").read(Source(Path("play"), lambda x=data: io.BytesIO(x))))
            true = Counter(
                (letters("".join(map(words, speech.iter("speaker")))), letters(words(line)))
                for scene in play
                for speech in scene.xpath("sp[speaker]")
                for line in speech.iter("l")
                if words(line)
            )
            got = Counter(
                (letters(speaker or ""), letters(line))
                for poem in poems
                if poem.kind == "verse"
                for line, speaker in zip(filter(None, poem.text.split("\n")), poem.speakers or repeat(""), strict=False)
            )
            if options.errors:
                print(*(f"missed: {x}" for x in true - got), *(f"stray: {x}" for x in got - true), sep="\n")
            found = len({(poem.title, poem.meta.get("scene")) for poem in poems})
            total.update(true=true.total(), got=got.total(), right=(true & got).total(), scenes=len(play), found=found)
        right, stray = total["right"] / total["true"], 1 - total["right"] / total["got"]
        print(f"| {style} | {total['true']:,} | {right:.1%} | {stray:.1%} | {total['scenes']} | {total['found']} |")


if __name__ == "__main__":
    main()
