"""Cluster a sample, learn a classifier from it, and classify the rest."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from callsift.cluster.partition import partition
from callsift.concept.embedding import thrift, wording
from callsift.concept.embedding.classifier import ExampleClassifier, encode
from callsift.concept.embedding.languages import (
    language_count,
    language_directions,
    spelling,
    spoken_in,
)
from callsift.concept.embedding.space import Space, exact
from callsift.concept.protocol import Found, Task
from callsift.core.arrays import Floats, Ints, Sparse, places_in_runs, unit
from callsift.core.encoder import on_gpu

_SAMPLE = 20_000
_WIDTH = 192
_ECHO_WEIGHT, _FOLDS = 0.6, 4
_SURE = 0.8
_CHUNK = 8192


def find(task: Task) -> Found:
    texts = task.sentences.texts
    sample, words = texts[:_SAMPLE], wording.terms_and_pairs(texts)
    known: Ints = np.arange(len(sample))
    if not on_gpu(task.encoder):
        known = thrift.worth_encoding(sample, words[:_SAMPLE], language_count(sample))
    task.progress(f"Encoding {len(known):,} of {len(texts):,} distinct sentences")
    vectors, space, spoken = _encoded(task, known)
    points = np.zeros((len(sample), space.axes.shape[1]), np.float32)
    points[known] = space.place(vectors)
    task.progress("Finding the concepts")
    if len(known) < len(texts):
        taught = np.unique(words[known].indices)
        words = words[:, taught]
        table = thrift.word_vectors(words[known], points[known])
        others = np.setdiff1d(np.arange(len(sample)), known)
        points[others] = exact(words[others] @ table)
    joined = np.hstack([unit(points), spelling(sample, spoken)])
    joined = unit(Space.of(joined[:5000], _WIDTH).place(joined))
    if len(known) == len(texts):
        joined = unit(joined + _ECHO_WEIGHT * _echo(words, joined))
    concepts = partition(joined, task.concepts, task.seed)
    # Predicted vectors serve as examples only where a concept has no others.
    examples = np.append(known, np.flatnonzero(~np.isin(concepts, concepts[known])))
    classifier = ExampleClassifier.of(task.encoder, space, points[examples], concepts[examples])
    found = [concepts]
    for start in range(_SAMPLE, len(texts), _CHUNK):
        task.progress(f"Sorting the other sentences: {start / len(texts):.0%}")
        rows = slice(start, start + _CHUNK)
        found.append(_sorted(classifier, texts[rows], words[rows], table))
    return Found(np.concatenate(found), classifier)


def train(task: Task, concepts: Ints) -> ExampleClassifier:
    """Where there are too many sentences, the largest concepts give way."""
    order = np.argsort(concepts, kind="stable")
    places = places_in_runs(concepts[order])
    rows = np.sort(order[np.argsort(places, kind="stable")[:_SAMPLE]])
    task.progress(f"Encoding {len(rows):,} distinct sentences")
    vectors, space, _ = _encoded(task, rows)
    return ExampleClassifier.of(task.encoder, space, space.place(vectors), concepts[rows])


def _encoded(task: Task, rows: Ints) -> tuple[Floats, Space, pl.Series]:
    """Their vectors, their space, and their languages."""
    texts = [task.sentences.texts[at] for at in rows]
    vectors, spoken = encode(task.encoder, texts), spoken_in(texts)
    return vectors, Space.of(vectors, _WIDTH, language_directions(vectors, spoken)), spoken


def _echo(words: Sparse, points: Floats) -> Floats:
    """What each sentence's words mean in the other sentences. It brings out the telling words."""
    folds, echo = np.arange(len(points)) % _FOLDS, np.zeros_like(points)
    for fold in range(_FOLDS):
        own = folds == fold
        echo[own] = words[own] @ thrift.word_vectors(words[~own], points[~own])
    return unit(echo)


def _sorted(
    classifier: ExampleClassifier, texts: Sequence[str], words: Sparse, table: Floats
) -> Ints:
    """On a CPU, the encoder sees only those whose words leave a doubt."""
    if on_gpu(classifier.encoder):
        return classifier.judge_texts(texts)[0]
    concepts, confidence, _ = classifier.judge(exact(words @ table))
    if len(unsure := np.flatnonzero(confidence < _SURE)):
        concepts[unsure] = classifier.judge_texts([texts[at] for at in unsure.tolist()])[0]
    return concepts
