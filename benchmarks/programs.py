"""Running callsift and its peers on one file, and scoring what they write."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from measure import Usage, measure, middle, new_folder

import callsift
from callsift.core.result import OTHER_ID
from callsift.read import read_truth
from callsift.scores import Scores, score

HERE = Path(__file__).resolve().parent
BERTOPIC, LDA = HERE / "peers" / "with_bertopic.py", HERE / "peers" / "with_lda.py"
CALLSIFT = (sys.executable, "-m", "callsift")
SEEDS = (0, 1, 2)
THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5)


@dataclass(frozen=True)
class Result:
    program: str
    scores: list[Scores]
    usage: Usage | None
    is_peer: bool = True


def prepare_peers(env: Path) -> Path:
    """The Python of the peers' environment, which is made or completed as needed."""
    python = env.absolute() / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", env], check=True)
    needed = ["bertopic", "gensim", "tomotopy", "callsift"]
    probe = f"import importlib.util as u; exit(not all(map(u.find_spec, {needed})))"
    if subprocess.run([python, "-c", probe]).returncode:
        # Editable, so that the peer on callsift's encoder never runs an old copy of it.
        packages = ["-r", str(HERE / "peers" / "requirements.txt"), "-e", str(HERE.parent)]
        subprocess.run([python, "-m", "pip", "install", *packages], stdout=sys.stderr, check=True)
    return python


def warm_up(source: Path, python: Path | None, work: Path) -> None:
    """Gets downloads and compiling out of the way."""
    out = new_folder(work)
    measure(*CALLSIFT, "analyze", source, "-o", out / "default", online=True)
    measure(*CALLSIFT, "analyze", source, "-o", out / "words", "--encoder", "words")
    if python:
        for peer in (BERTOPIC, "fast"), (LDA, "tomotopy"), (LDA, "gensim"), (BERTOPIC, "warm-up"):
            measure(python, *peer, source, out / "peer.csv", 3, online=True)


def run_help() -> Usage:
    script = Path(sys.executable).with_name("callsift")
    command = (script,) if script.exists() else CALLSIFT
    measure(*command, "--help")
    return middle([measure(*command, "--help") for _ in range(10)])


def run_callsift(source: Path, work: Path, *options: str) -> Result:
    scores, usages = [], []
    for seed in SEEDS:
        out = new_folder(work) / "result"
        usages.append(measure(*CALLSIFT, "analyze", source, "-o", out, "--seed", seed, *options))
        scores.append(callsift.evaluate(out, source))
    return Result(" ".join(["callsift", *options]), scores, middle(usages), is_peer=False)


def run_peers(source: Path, python: Path, work: Path) -> Iterator[Result]:
    truth, folder = read_truth(source), new_folder(work)
    labels = truth.explode("labels")["labels"]
    count = labels.n_unique()

    default, out = folder / "default.csv", folder / "peer.csv"
    usage = measure(python, BERTOPIC, "default", source, default, count)
    yield Result("BERTopic", [_score(default, truth)], usage)
    measure(python, BERTOPIC, "reduce", source, out, default)
    yield Result("BERTopic, outliers reduced", [_score(out, truth)], None)
    usage = measure(python, BERTOPIC, "fast", source, out, count)
    yield Result("BERTopic, fastest set-up", [_score(out, truth)], usage)

    # With several labels a conversation, LDA does better with topics to spare.
    topics = count if len(labels) == truth.height else round(1.5 * count)
    for library in ("tomotopy", "gensim"):
        usage = measure(python, LDA, library, source, out, topics)
        tried = {threshold: _score(out, truth, threshold) for threshold in THRESHOLDS}
        threshold, best = max(tried.items(), key=lambda it: it[1].micro_f1 + it[1].one_to_one_f1)
        yield Result(f"{library} LDA, share from {threshold}", [best], usage)


def _score(path: Path, truth: pl.DataFrame, threshold: float = 0.0) -> Scores:
    """A conversation keeps its largest topic and any others that reach the threshold."""
    share = pl.col("share")
    assignments = (
        pl.read_csv(path, infer_schema=False)
        .with_columns(share.cast(pl.Float64), pl.col("reason_id").replace("-1", OTHER_ID))
        .filter((share >= threshold) | (share == share.max().over("conversation_id")))
        .with_columns(share / share.sum().over("conversation_id"))
    )
    reasons = assignments.select("reason_id", theme_id="reason_id").unique()
    return score(assignments, reasons, truth)
