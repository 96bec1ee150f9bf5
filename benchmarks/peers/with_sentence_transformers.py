"""Encodes a JSON list of texts: MODEL DEVICE BATCH PRECISION TEXTS.json OUT.npz."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

name, device, batch, precision, source, out = sys.argv[1:]
texts = json.loads(Path(source).read_bytes())
model = SentenceTransformer(name, device=device).to(getattr(torch, precision))
model.encode(["warm up"])
start = time.perf_counter()
vectors = model.encode(texts, batch_size=int(batch), normalize_embeddings=True)
np.savez(out, vectors=vectors, seconds=time.perf_counter() - start)
