"""Dialogs put into German or French by t5-small, sentence by sentence and without a beam."""

import json
import re
from pathlib import Path

from corpora import Record

from callsift.concept.nbest.translator import MOST_PIECES, open_translator

_BETWEEN_SENTENCES = re.compile(r"(?<=[.?!])\s+")
_BATCH = 64


def translated(records: list[Record], language: str, folder: Path) -> list[Record]:
    """`folder` keeps the translations between runs."""
    cache = folder / f"{language.lower()}.json"
    known = json.loads(cache.read_bytes()) if cache.exists() else {}
    said = {it for record in records for turn in record["turns"] for it in _sentences(turn["text"])}
    # A bare number or address is the same in any language.
    if new := sorted(it for it in said - set(known) if re.search(r"(^|\s)[A-Za-z']+\W*(\s|$)", it)):
        known |= zip(new, _translations(new, language), strict=True)
        cache.write_text(json.dumps(known))

    def anew(turn: Record) -> Record:
        return turn | {"text": " ".join(known.get(it) or it for it in _sentences(turn["text"]))}

    return [it | {"language": language, "turns": list(map(anew, it["turns"]))} for it in records]


def _sentences(text: str) -> list[str]:
    return _BETWEEN_SENTENCES.split(text.strip())


def _translations(texts: list[str], language: str) -> list[str]:
    translator = open_translator("google-t5/t5-small", print)
    pieces = translator.pieces
    sources = [pieces.split(f"translate English to {language}: {it}")[:MOST_PIECES] for it in texts]
    order = sorted(range(len(texts)), key=lambda row: len(sources[row]))
    found = {}
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        results = translator.model.translate_batch(
            [sources[row] for row in rows],
            beam_size=1,
            max_decoding_length=2 * len(sources[rows[-1]]),
        )
        found |= {row: pieces.join(it.hypotheses[0]) for row, it in zip(rows, results, strict=True)}
    return [found[row] for row in range(len(texts))]
