"""Scores and times callsift beside its peers, and prints the tables as Markdown."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import corpora
import programs
import tables

OWN_PACKAGES = "callsift numpy onnxruntime polars scipy tokenizers"
PEER_PACKAGES = (
    "bertopic sentence-transformers torch umap-learn hdbscan scikit-learn onnxruntime "
    "tomotopy gensim"
)
WARM_UP_CONVERSATIONS = 60


def main() -> None:
    options = _options()
    python = None if options.no_peers else programs.prepare_peers(options.peers_env)
    machine = [tables.hardware(), tables.versions(Path(sys.executable), OWN_PACKAGES)]
    if python:
        machine.append(f"Peers: {tables.versions(python, PEER_PACKAGES)}")
    if options.limit:
        machine.append(f"A smoke run, on at most {options.limit} conversations of each set")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        _note("Warming up")
        first = corpora.load(options.files[options.sets[0]])
        tiny = corpora.save(corpora.sample(first, WARM_UP_CONVERSATIONS), work / "tiny.jsonl")
        programs.warm_up(tiny, python, work)
        quality, speed = _compare(options.files, options.limit, python, work)
        variants = [] if options.no_variants else _vary(options.files, options.limit, work)

    seeds = "callsift: the mean of three seeds, and in brackets the largest minus the smallest."
    peers = "Peers: one run. The LDAs and the fastest BERTopic take their count from the labels."
    timing = "Whole process, models on disk, vector cache empty. callsift: the median of its seeds."
    sections = [tables.table("Quality", f"{seeds} {peers}", tables.QUALITY, quality)]
    if variants:
        sections.append(tables.table("Quality on variants", seeds, tables.VARIANTS, variants))
    sections.append(tables.table("Speed", timing, tables.SPEED, speed))
    print(*sections, "## Machine", "\n".join(f"- {fact}" for fact in machine), sep="\n\n")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, here = parser.add_argument, programs.HERE
    data = here.parent.parent / "shared" / "data"
    add("--data", type=Path, default=data, metavar="DIR", help="holds SET.jsonl.gz")
    add("--sets", nargs="+", choices=corpora.SETS, default=corpora.SETS)
    add("--limit", type=int, metavar="N", help="sample N conversations of each set")
    add("--peers-env", type=Path, default=here / ".venv-peers", metavar="DIR", help="made if new")
    add("--no-peers", action="store_true", help="run only callsift")
    add("--no-variants", action="store_true", help="skip the variants of the sets")
    options = parser.parse_args()
    if options.limit is not None and options.limit < WARM_UP_CONVERSATIONS:
        parser.error(f"--limit must be at least {WARM_UP_CONVERSATIONS}.")
    options.files = {name: options.data / f"{name}.jsonl.gz" for name in options.sets}
    for path in options.files.values():
        if not path.is_file():
            parser.error(f"{path} is missing. Name the folder of labelled sets with --data.")
    return options


def _compare(
    files: dict[str, Path], limit: int | None, python: Path | None, work: Path
) -> tuple[list[list[str]], list[list[str]]]:
    quality: list[list[str]] = []
    speed: list[list[str]] = []
    _add(
        speed, "-", "callsift --help (median of 10)", *tables.speed_cells(programs.run_help(), None)
    )
    for name, source in files.items():
        _note(f"Running {name}")
        if limit:
            source = corpora.save(corpora.sample(corpora.load(source), limit), work / "set.jsonl")
        own = None
        for result in _results(source, python, work):
            _add(quality, name, result.program, *tables.score_cells(result))
            if result.usage:
                _add(speed, name, result.program, *tables.speed_cells(result.usage, own))
                own = own or result.usage
    return quality, speed


def _results(source: Path, python: Path | None, work: Path) -> Iterator[programs.Result]:
    """Default callsift comes first, as the others are compared with it."""
    yield programs.run_callsift(source, work)
    yield programs.run_callsift(source, work, "--encoder", "words")
    if python:
        yield from programs.run_peers(source, python, work)


def _vary(files: dict[str, Path], limit: int | None, work: Path) -> list[list[str]]:
    _note("Running the variants")
    rows: list[list[str]] = []
    for name, records in corpora.variants(files):
        records = corpora.sample(records, limit)
        result = programs.run_callsift(corpora.save(records, work / "variant.jsonl"), work)
        _add(rows, name, f"{len(records):,}", *tables.score_cells(result))
    return rows


def _add(rows: list[list[str]], *cells: str) -> None:
    rows.append(list(cells))
    _note(tables.line(cells))


def _note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
