"""Small array operations that several layers share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]  # float32 wherever they are many
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "sparse.csr_array[np.float32, tuple[int, int]]"

# Shorter vectors are rounding noise, which must not be blown up into a direction.
_NOISE = 1e-4
_FEW = 5


def lengths(vectors: Floats) -> Floats:
    result: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return result


def unit(vectors: Floats) -> Floats:
    size = lengths(vectors)
    return vectors * ((size > _NOISE) / np.maximum(size, _NOISE))[:, None]


def centred_unit(vectors: Floats) -> Floats:
    return unit(vectors - vectors.mean(axis=0))


def centred_by(vectors: Floats, groups: Ints) -> Floats:
    """Less the mean of their own group. A group of a few keeps most of what it shares."""
    centred: Floats = vectors - vectors.mean(axis=0)
    if groups.any():
        sizes = np.bincount(groups)
        means = summing(groups, len(sizes), 1 / (sizes + _FEW)[groups]) @ centred
        centred -= means[groups]
    return centred


def unit_rows(matrix: Sparse) -> Sparse:
    owners = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    size = np.sqrt(np.bincount(owners, matrix.data**2, matrix.shape[0]))
    return with_values(matrix, matrix.data / np.maximum(size, _NOISE)[owners])


def with_values(matrix: Sparse, values: NDArray[Any]) -> Sparse:
    """The same stored cells with other values."""
    return sparse.csr_array(
        (values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape
    )


def presence(matrix: Sparse) -> Sparse:
    """1 in each stored cell."""
    return with_values(matrix, np.ones_like(matrix.data))


def summing(groups: Ints, count: int, weights: NDArray[Any] | None = None) -> Sparse:
    """The matrix that adds up rows by their group. Rows of group -1 are left out."""
    rows = np.flatnonzero(groups >= 0).astype(np.int32)
    values = np.ones(len(rows), np.float32) if weights is None else weights[rows].astype(np.float32)
    return sparse.csr_array((values, (groups[rows].astype(np.int32), rows)), (count, len(groups)))


def one_hot(classes: Ints, count: int) -> Floats:
    """A column for each class. A row of class -1 has no 1."""
    result: Floats = (classes[:, None] == np.arange(count)).astype(np.float32)
    return result


def spans(starts: Ints, sizes: Ints) -> Ints:
    """All the numbers of these ranges."""
    shifts: Ints = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    shifts += np.arange(len(shifts))
    return shifts


def places_in_runs(groups: Ints) -> NDArray[np.int64]:
    """Counts from 0 within each run of equal values."""
    steps = np.arange(len(groups))
    return steps - np.maximum.accumulate(np.where(np.diff(groups, prepend=-2) != 0, steps, 0))


def ranks_in_groups(groups: Ints, values: NDArray[Any]) -> NDArray[np.uint32]:
    """Counts from 0 within each group, lowest value first."""
    order = np.argsort(values, kind="stable")
    order = order[np.argsort(groups[order], kind="stable")]
    ranks = np.empty(len(order), np.uint32)
    ranks[order] = places_in_runs(groups[order])
    return ranks


def renumbered(groups: Ints) -> NDArray[np.int64]:
    """The same grouping, numbered from 0 without gaps. -1 stays."""
    used = np.unique(groups[groups >= 0])
    return np.where(groups >= 0, np.searchsorted(used, groups), -1)
