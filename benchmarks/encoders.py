"""Compares callsift's encoders with sentence-transformers, and prints the tables as Markdown."""

import argparse
import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import corpora
import numpy as np
import programs
import tables
from measure import measure

from callsift.core.arrays import unit
from callsift.core.defaults import ENCODER
from callsift.encode import open_encoder

MODELS = (
    "all-MiniLM-L6-v2",
    "all-MiniLM-L12-v2",
    "all-mpnet-base-v2",
    "distiluse-base-multilingual-cased-v1",
    "paraphrase-multilingual-MiniLM-L12-v2",
    "paraphrase-multilingual-mpnet-base-v2",  # XLM-R, despite its name
)
OWNER = "sentence-transformers/"
LEAST_IN_FLOAT, MEAN_IN_INT8 = 0.999, 0.98
# Model-written, for the scripts and odd spacing that MultiWOZ lacks.
OTHER_TEXTS = [
    "Wo bleibt meine Rückerstattung?",
    "Mon colis n'est pas arrivé.",
    "我想取消订单",
    "أين طلبي؟",
    "Где мой заказ?",
    "  STILL   waiting\t😡\n",
    "",
]
PEER = programs.HERE / "peers" / "with_sentence_transformers.py"
OWN = (sys.executable, __file__, "encode")
HEAD = ["Model", "Run as", "Mean cosine", "Least cosine", "Texts/s", "Speed / peer's", "Peak MiB"]
BULK_HEAD = ["Model", "Texts/s", "Texts/s from the cache", "Peak MiB", "Of which vectors"]


def main() -> None:
    options = _options()
    python = programs.prepare_peers(options.peers_env)
    records = corpora.load(options.data / "multiwoz.jsonl.gz")
    turns = sorted({turn["text"] for record in records for turn in record["turns"]})
    random.Random(0).shuffle(turns)
    sample, bulk = turns[: options.texts] + OTHER_TEXTS, turns[: options.bulk]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        rows = [row for model in options.models for row in _compare(model, sample, python, work)]
        many = [_in_bulk(name, bulk, work) for name in (ENCODER, OWNER + MODELS[0])]
    note = f"{options.texts:,} MultiWOZ turns and {len(OTHER_TEXTS)} other texts, model loaded."
    print(tables.table("Against sentence-transformers", note, HEAD, rows), end="\n\n")
    print(tables.table("In bulk", f"{len(bulk):,} distinct turns.", BULK_HEAD, many), end="\n\n")
    print(tables.hardware(), tables.versions(python, "sentence-transformers torch"), sep="\n")
    print(tables.versions(Path(sys.executable), "onnxruntime"))
    for model, form, mean, least, *_ in rows:
        if (form == "float" and float(least) < LEAST_IN_FLOAT) or (
            form == "int8" and float(mean) < MEAN_IN_INT8
        ):
            raise SystemExit(f"{model} in {form} is too far from sentence-transformers.")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, here = parser.add_argument, programs.HERE
    add("--data", type=Path, default=here.parent.parent / "shared" / "data", metavar="DIR")
    add("--models", nargs="+", default=MODELS, metavar="NAME", help=f"under {OWNER}")
    add("--texts", type=int, default=1_000, metavar="N", help="turns to compare")
    add("--bulk", type=int, default=100_000, metavar="N", help="turns to encode in bulk")
    add("--peers-env", type=Path, default=here / ".venv-peers", metavar="DIR", help="made if new")
    return parser.parse_args()


def _compare(model: str, texts: list[str], python: Path, work: Path) -> Iterator[list[str]]:
    print(model, file=sys.stderr)
    name = OWNER + model
    theirs, their_mib = run((python, PEER, name, "cpu", "32", "float32"), texts, work)
    yield [model, "peer", "-", "-", _rate(texts, theirs["seconds"]), "-", their_mib]
    forms = {"float": f"{name}:float", "int8": name}
    for form, choice in (forms | ({"the default": ENCODER} if model in ENCODER else {})).items():
        run((*OWN, choice, "cpu"), texts[:1], work)  # Downloads and converts.
        ours, mib = run((*OWN, choice, "cpu"), texts, work)
        near = cosines(ours["vectors"], theirs["vectors"])
        speed = _rate(texts, ours["seconds"]), f"{theirs['seconds'] / ours['seconds']:.1f}x"
        yield [model, form, f"{near.mean():.4f}", f"{near.min():.4f}", *speed, mib]


def cosines(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", unit(first), unit(second), dtype=np.float64)


def _in_bulk(name: str, texts: list[str], work: Path) -> list[str]:
    ours, mib = run((*OWN, name, "cpu"), texts, work)
    rates = _rate(texts, ours["seconds"]), _rate(texts, ours["cached"])
    return [name, *rates, mib, f"{ours['vectors'].nbytes / 2**20:,.0f}"]


def run(command: tuple[object, ...], texts: list[str], work: Path) -> tuple[dict, str]:
    (work / "texts.json").write_text(json.dumps(texts))
    usage = measure(*command, work / "texts.json", work / "out.npz", online=True)
    with np.load(work / "out.npz") as saved:
        return dict(saved), f"{usage.mib:,.0f}"


def _rate(texts: list[str], seconds: float) -> str:
    return f"{len(texts) / seconds:,.0f}"


def encode(name: str, device: str, source: str, out: str) -> None:
    texts, encoder = json.loads(Path(source).read_bytes()), open_encoder(name, device=device)
    encoder.encode(["warm up"])
    start = time.perf_counter()
    encoder.encode(texts)
    middle = time.perf_counter()
    vectors = encoder.encode(texts)
    np.savez(out, vectors=vectors, seconds=middle - start, cached=time.perf_counter() - middle)


if __name__ == "__main__":
    encode(*sys.argv[2:]) if sys.argv[1:2] == ["encode"] else main()
