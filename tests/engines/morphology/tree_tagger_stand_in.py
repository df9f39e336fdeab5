"""Speaks TreeTagger's protocol. Its parameter file is JSON: a tag and a lemma for each word it knows."""

import json
import sys
import time
from pathlib import Path

try:
    lexicon = json.loads(Path(sys.argv[-1]).read_bytes())
except (OSError, ValueError):
    sys.exit("ERROR: Can't read the parameter file")

held = []
for row in sys.stdin.buffer:
    token = row.decode().strip()
    if token == "HANG":
        time.sleep(600)
    if token == "CRASH":
        sys.exit(3)
    unknown = "@card@" if token.isdigit() else token if "-no-unknown" in sys.argv else "<unknown>"
    is_markup = token.startswith("<") and token.endswith(">")
    held.append(token if is_markup else "\t".join([token, *lexicon.get(token, ["NN", unknown])]))
    # The real one holds back its last tokens until more come.
    while len(held) > 3:
        sys.stdout.buffer.write(held.pop(0).encode() + b"\n")
        sys.stdout.flush()
