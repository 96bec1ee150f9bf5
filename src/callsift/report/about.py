"""How a result was made, in the words that the page and the workbook share."""

from collections.abc import Sequence
from dataclasses import dataclass

from callsift.insight import IDLE_CAP_MINUTES, Tables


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
    total = tables.conversations.height
    timed = tables.conversations["handle_minutes"].count()
    time = f"Known for {timed:,} of {total:,} conversations."
    if timed:
        time += (
            " It is the export's own figure, or else the span of the turns with each silence "
            f"capped at {IDLE_CAP_MINUTES} minutes, and is split between reasons by their shares."
        )
    if 0 < timed < total:
        time += " The totals leave out the other conversations."
    masking = (
        "Masked in the turns where recognised. Read the text before you share it."
        if info.masked
        else "Not masked. The text is as it was in the export."
    )
    facts = [
        ("Source", info.source),
        ("Conversations", f"{total:,}"),
        ("Turns", f"{tables.turns.height:,}"),
        ("Handle time", time),
        ("Personal data", masking),
        ("Method", info.method),
        ("Encoder", info.encoder),
        ("Seed", str(info.seed)),
        *(("Note", note) for note in (*info.notes, *tables.notes)),
    ]
    # File names can hold bytes that are not UTF-8.
    return [(name, text.encode(errors="replace").decode()) for name, text in facts]
