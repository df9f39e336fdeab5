"""A dependency parse from a spaCy pipeline, on the store's own tokens."""

import numpy as np
import pyarrow as pa

from versestore.plugin import Column, Context, Layer, VersestoreError, WordTypes
from versestore_plugins.engines.morphology.spacy_tagger import Spacy

PARSE = Layer(
    "parse",
    "token",
    {
        "deprel": Column("Its relation to its head, in the parser's own labels; NULL until the store is parsed"),
        "head": Column("The token_no of the token that it depends on; 0 for the root of a sentence", "token"),
        "head_line": Column("The line_no of that token, since sentences run over line ends", "integer", reviewed=False),
    },
    "A dependency parse, which `annotate --tagger spacy-parser` gives",
    in_prose=True,
)


class SpacyParser(Spacy):
    """Any spaCy pipeline with a parser. It reads a poem as running text, and finds its sentences itself."""

    name = "spacy-parser"
    provides = ("parse",)
    unused = ("ner", "senter", "lemmatizer")

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        forms = WordTypes(lines["forms"])
        relations: list[str] = []
        heads: list[int] = []
        for doc, owners, chosen in self.read(lines, forms, context):
            if not doc.has_annotation("DEP"):
                raise VersestoreError(f"The pipeline {context.settings['model']} has no parser.")
            # Of a token's pieces, the highest in the tree stands for it. So no token depends on itself, even by others.
            depths, start = [len(list(piece.ancestors)) for piece in doc], len(heads)
            for number, owner in enumerate(owners):
                if depths[number] < depths[chosen[owner]]:
                    chosen[owner] = number
            for piece in (doc[number] for number in chosen):
                relations.append(piece.dep_)
                heads.append(-1 if piece.head == piece else start + owners[piece.head.i])
        places = np.array(heads, np.int64)
        rows, roots = np.searchsorted(forms.offsets, places, "right") - 1, places < 0
        columns = {
            "deprel": pa.array(relations, pa.string()),
            "head": pa.array(np.where(roots, 0, places - forms.offsets[rows] + 1)),
            "head_line": pa.array(lines["line_no"].to_numpy()[rows], mask=roots),
        }
        return pa.table({name: forms.per_token(values) for name, values in columns.items()})
