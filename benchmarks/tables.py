"""Results as Markdown."""

import os
import platform
import subprocess
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from measure import Usage
from programs import Result

from callsift.core.threads import cores

_SCORES = {
    "micro_f1": ("Micro F1", ".3f"),
    "one_to_one_f1": ("One-to-one F1", ".3f"),
    "acc": ("ACC", ".3f"),
    "nmi": ("NMI", ".3f"),
    "labels_found": ("Labels found", ".3g"),
    "reasons": ("Reasons", ".0f"),
    "themes": ("Themes", ".0f"),
    "with_reason": ("With a reason", ".1%"),
}
QUALITY = ["Set", "Program", *(title for title, _ in _SCORES.values())]
VARIANTS = ["Variant", "Conversations", *QUALITY[2:]]
SPEED = ["Set", "Program", "Seconds", "Peak MiB", "Time / callsift's", "Memory / callsift's"]


def line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(title: str, note: str, head: list[str], rows: list[list[str]]) -> str:
    return "\n".join([f"## {title}\n\n{note}\n", *map(line, [head, ["---"] * len(head), *rows])])


def score_cells(result: Result) -> list[str]:
    cells = []
    for field, (_, form) in _SCORES.items():
        values = [getattr(scores, field) for scores in result.scores]
        if None in values or (field == "themes" and result.is_peer):
            cells.append("-")
            continue
        total = f" of {result.scores[0].labels}" if field == "labels_found" else ""
        spread = f" ({max(values) - min(values):{form}})" if len(values) > 1 else ""
        cells.append(f"{mean(values):{form}}{total}{spread}")
    return cells


def speed_cells(usage: Usage, own: Usage | None) -> list[str]:
    cells = [f"{usage.seconds:.{3 if usage.seconds < 1 else 1}f}", f"{usage.mib:,.0f}"]
    if own is None:
        return [*cells, "-", "-"]
    return [*cells, f"{usage.seconds / own.seconds:.2f}x", f"{usage.mib / own.mib:.2f}x"]


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    facts = {key.strip(): value.strip() for key, _, value in (it.partition(":") for it in lines)}
    name = facts.get("model name") or platform.processor() or platform.machine()
    # These decide how fast an int8 model runs.
    flags = sorted({"avx2", "avx_vnni", "avx512_vnni"} & set(facts.get("flags", "").split()))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return ", ".join([name, *flags, f"{cores()} cores", f"{memory:.0f} GiB", platform.system()])


def versions(python: Path, packages: str) -> str:
    program = (
        "import sys, importlib.metadata as m;"
        "print('Python ' + sys.version.split()[0],"
        " *(name + ' ' + m.version(name) for name in sys.argv[1:]), sep=', ')"
    )
    return subprocess.check_output([python, "-c", program, *packages.split()], text=True).strip()
