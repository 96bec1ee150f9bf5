"""Checks a GPU's vectors against the CPU's, and times it beside sentence-transformers.

Run it where callsift, onnxruntime-gpu and sentence-transformers are installed, or name the peer's
Python. Without a GPU, `--rehearse` runs the same networks on the CPU, in smaller batches.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import corpora
import encoders
import numpy as np
import programs
import tables

from callsift import CallsiftError
from callsift.core.defaults import ENCODER
from callsift.encode import check_device, padded, runtime

MODELS = (
    ENCODER,
    encoders.OWNER + "all-mpnet-base-v2",
    encoders.OWNER + "paraphrase-multilingual-MiniLM-L12-v2",
    encoders.OWNER + "paraphrase-multilingual-mpnet-base-v2",
)
LEAST_COSINE, GOAL = 0.999, 2
# The peer as it comes, and as a user who cares for speed would set it.
PEER_SETTINGS = {"default": ("32", "float32"), "tuned": ("256", "float16")}
HEAD = ["Model", "Mean cosine", "Least cosine", "Texts/s"]
HEAD += [f"Speed / {name} peer's" for name in PEER_SETTINGS]


def main() -> None:
    options = _options()
    try:
        check_device("cpu" if options.rehearse else "cuda")
    except CallsiftError as error:
        raise SystemExit(f"{error}\nTo try this script without a GPU, add --rehearse.") from None
    records = corpora.load(options.data / "multiwoz.jsonl.gz")
    turns = sorted({turn["text"] for record in records for turn in record["turns"]})
    random.Random(0).shuffle(turns)
    texts = encoders.OTHER_TEXTS + turns[: options.texts]
    with tempfile.TemporaryDirectory() as folder:
        rows = [_compare(model, texts, options, Path(folder)) for model in options.models]
    note = (
        f"{len(texts):,} texts, model loaded. Cosines are to the CPU in float, on the first "
        f"{min(options.checked, len(texts)):,}. The goal is {GOAL}x the default peer's speed."
    )
    title = "A rehearsal on the CPU, whose speeds mean nothing" if options.rehearse else "On a GPU"
    print(tables.table(title, note, HEAD, rows), tables.hardware(), sep="\n\n", flush=True)
    if not options.rehearse:
        subprocess.run(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"])
        print(tables.versions(Path(sys.executable), "onnxruntime-gpu"))
    print(tables.versions(options.peer_python, "sentence-transformers torch"))
    if apart := [model for model, _, least, *_ in rows if not float(least) >= LEAST_COSINE]:
        raise SystemExit(f"Too far from the CPU: {', '.join(apart)}.")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, default=programs.HERE.parents[1] / "shared" / "data", metavar="DIR")
    add("--models", nargs="+", default=MODELS, metavar="NAME")
    add("--texts", type=int, default=100_000, metavar="N", help="turns to time")
    add("--checked", type=int, default=1_000, metavar="N", help="texts to check on the CPU")
    add("--peer-python", type=Path, default=Path(sys.executable), metavar="FILE")
    add("--rehearse", action="store_true", help="let the CPU stand in for the GPU")
    return parser.parse_args()


def _compare(model: str, texts: list[str], options: argparse.Namespace, work: Path) -> list[str]:
    print(model, file=sys.stderr)
    own = (sys.executable, __file__, "rehearse") if options.rehearse else encoders.OWN
    ours, _ = encoders.run((*own, model, "cuda"), texts, work)
    # The default is an export of this model, and the peer needs the weights.
    name = encoders.OWNER + encoders.MODELS[0] if model == ENCODER else model
    checked = texts[: options.checked]
    exact = encoders.run((*encoders.OWN, f"{name}:float", "cpu"), checked, work)[0]["vectors"]
    cosines = encoders.cosines(ours["vectors"][: len(exact)], exact)
    peer = (options.peer_python.absolute(), encoders.PEER, name)
    device = "cpu" if options.rehearse else "cuda"
    theirs = [encoders.run((*peer, device, *it), texts, work)[0] for it in PEER_SETTINGS.values()]
    return [
        model.rpartition("/")[2],
        *(f"{figure(cosines):.6f}" for figure in (np.mean, np.min)),
        f"{len(texts) / ours['seconds']:,.0f}",
        *(f"{run['seconds'] / ours['seconds']:.1f}x" for run in theirs),
    ]


if __name__ == "__main__":
    if sys.argv[1:2] == ["rehearse"]:
        runtime.CUDA, padded.BATCH_TOKENS = runtime.CPU, 256
        encoders.encode(*sys.argv[2:])
    else:
        main()
