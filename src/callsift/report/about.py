"""How a result was made, in the words that the page and the workbook share."""

from collections.abc import Sequence
from dataclasses import dataclass

from callsift.insight import Tables


@dataclass(frozen=True)
class RunInfo:
    """What was analysed and how. `notes` say what was skipped, guessed or changed on the way."""

    source: str
    method: str
    encoder: str
    seed: int
    masked: bool
    notes: Sequence[str] = ()


def about(tables: Tables, info: RunInfo) -> list[tuple[str, str]]:
    masking = (
        "Masked in the turns where recognised. Read the text before you share it."
        if info.masked
        else "Not masked. The text is as it was in the export."
    )
    turns = tables.whole.turns if tables.whole else tables.turns.corpus.turn_count
    facts = [
        ("Source", info.source),
        ("Conversations", f"{tables.count:,}"),
        ("Turns", f"{turns:,}"),
        ("Personal data", masking),
        ("Method", info.method),
        ("Encoder", info.encoder),
        ("Seed", str(info.seed)),
        *(("Note", note) for note in (*info.notes, *tables.notes)),
    ]
    # File names can hold bytes that are not UTF-8.
    return [(name, text.encode(errors="replace").decode()) for name, text in facts]
