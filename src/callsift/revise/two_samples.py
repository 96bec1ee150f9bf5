"""Groups of new conversations that have no counterpart among the earlier ones.

The test compares two samples, so a known reason that only grew is not taken for a new one.
"""

import numpy as np
from scipy import sparse, special
from scipy.sparse import csgraph

from callsift.cluster.merging import merge_directions
from callsift.core.arrays import Flags, Floats, Ints, Sparse, renumbered, summing

_NEIGHBOURS = 5
_CLOSER = 1.2  # how much closer its new neighbours must be than its earlier ones
_FAR_CLOSER = 1.6  # in a wide sample, where a shared name or misspelling can give the first lead
FEWEST = 5
_CHECKED = 32  # members of a group, against a wide sample
_FEWEST_SHARED = 3
_SAME_GROUP = 0.3
_CHANCE = 1e-3
_GROWTH = 8
_REACH = 0.85  # of the closeness that three in four members have


def new_groups(alike: Floats, is_new: Flags, unseen: Flags, reasons: Ints) -> Ints:
    """The group of each case, or -1. Only `unseen` cases can form one. Overwrites `alike`."""
    groups = np.full(len(alike), -1)
    old, new = np.flatnonzero(~is_new), np.flatnonzero(is_new)
    if min(len(old), len(new)) <= _NEIGHBOURS:
        return groups
    _centre(alike, is_new, reasons)
    own = alike.diagonal().copy()
    np.fill_diagonal(alike, -1)
    among_new = alike[np.ix_(new, new)]
    nearest = np.argpartition(-among_new, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
    fresh = unseen[new] & _are_fresh(among_new, alike[np.ix_(new, old)], _CLOSER)
    np.fill_diagonal(alike, own)
    groups[new] = _connected(nearest, fresh)
    if groups.max() < 0:
        return groups
    groups = _joined(groups, alike)
    kept = np.zeros(groups.max() + 2, np.bool_)
    for group in np.flatnonzero(np.bincount(groups[groups >= 0]) >= FEWEST):
        members = groups == group
        kept[group] = _is_new(alike[members], np.flatnonzero(members), is_new, reasons)
    return renumbered(np.where(kept[groups], groups, -1))


def confirmed(groups: Ints, rows: Sparse, is_new: Flags, reasons: Ints) -> Ints:
    """The groups, found among a few chosen rows, that pass the same tests among all of them."""
    sides = np.column_stack([np.ones(len(groups), np.float32), is_new])
    centres = _recipes(is_new, reasons) @ rows

    def holds(members: Ints, centres: Floats) -> bool:
        centred = rows[members].toarray() - sides[members] @ centres
        alike = (rows @ centred.T - sides @ (centres @ centred.T)).T
        if not _is_new(alike, members, is_new, reasons):
            return False
        alike[np.arange(len(members)), members] = -1
        return bool(_are_fresh(alike[:, is_new], alike[:, ~is_new], _FAR_CLOSER).mean() > 0.5)

    # Taking out a greeting that only some new cases have makes the others look alike.
    both = centres, centres * np.array([[1], [0]], np.float32)
    checked = (np.flatnonzero(groups == group)[:_CHECKED] for group in range(groups.max() + 1))
    kept = [all(holds(members, one) for one in both) for members in checked]
    return renumbered(np.where(np.append(kept, False)[groups], groups, -1))


def _are_fresh(to_new: Floats, to_old: Floats, lead: float) -> Flags:
    """Whether each row is clearly closer to new cases than to earlier ones."""
    new, old = to_new.shape[1], to_old.shape[1]
    # The larger sample has closer neighbours by chance, so each gives its like part of them.
    as_many = int(np.clip(round(_NEIGHBOURS * old / new), 1, _NEIGHBOURS))
    closeness = _mean_of_largest(to_new, max(_NEIGHBOURS, new // old))
    return (closeness > lead * _mean_of_largest(to_old, as_many)) & (closeness > 0)


def _mean_of_largest(rows: Floats, count: int) -> Floats:
    result: Floats = np.partition(rows, -count, axis=1)[:, -count:].mean(axis=1)
    return result


def _recipes(is_new: Flags, reasons: Ints) -> Floats:
    """Weights that give the mean, and what is new in every reason alike, such as a greeting."""
    sizes = _sizes(is_new, reasons)
    shared = (sizes.min(axis=0) >= FEWEST) & (np.arange(sizes.shape[1]) < sizes.shape[1] - 1)
    shared &= shared.sum() >= _FEWEST_SHARED
    shift = np.where(is_new, 1, -1) * shared[reasons] / sizes[is_new.astype(int), reasons]
    # The error of a mean of few earlier cases would be something that all new ones have in common.
    return np.array([np.ones(len(shift)) / len(shift), shift / max(shared.sum(), 1)], np.float32)


def _centre(alike: Floats, is_new: Flags, reasons: Ints) -> None:
    recipes = _recipes(is_new, reasons)
    for side in (alike, alike.T):
        mean, novelty = recipes @ side
        side -= mean
        np.subtract(side, novelty, out=side, where=is_new[:, None])


def _sizes(is_new: Flags, reasons: Ints) -> Ints:
    """The cases of each reason, earlier and new. The last column is for `other`, which is -1."""
    sizes = np.zeros((2, int(reasons.max()) + 2), np.int64)
    np.add.at(sizes, (is_new.astype(int), reasons), 1)
    return sizes


def _connected(nearest: Ints, fresh: Flags) -> Ints:
    ends = np.repeat(np.arange(len(nearest)), nearest.shape[1]), nearest.ravel()
    both = fresh[ends[0]] & fresh[ends[1]]
    links = sparse.coo_array(
        (np.ones(both.sum()), (ends[0][both], ends[1][both])), (len(fresh),) * 2
    ).tocsr()
    # Links that both ends chose, so that no stray case ties two groups together.
    parts = csgraph.connected_components(links.multiply(links.T), directed=False)[1]
    return renumbered(np.where(np.bincount(parts)[parts] >= 3, parts, -1))


def _joined(groups: Ints, alike: Floats) -> Ints:
    members = summing(groups, int(groups.max()) + 1)
    values, vectors = np.linalg.eigh(members @ (members @ alike).T)
    sums = vectors * np.sqrt(values.clip(0))
    homes = merge_directions(sums, _SAME_GROUP)
    return np.where(groups >= 0, homes[groups], -1)


def _is_new(alike: Floats, members: Ints, is_new: Flags, reasons: Ints) -> bool:
    """Whether hardly any earlier case is as close to a group as most of its members are.

    `alike` has a row for each member.
    """
    size, sums = len(members), alike.sum(axis=0)
    closeness = sums / size
    closeness[members] = (sums[members] - alike[np.arange(size), members]) / (size - 1)
    part = float(is_new.mean())
    # Groups form in the gaps between earlier cases. Few of those leave wide gaps by chance.
    reach = _REACH * np.sqrt(min(1, 2 * (1 - part)))
    near = closeness >= reach * np.quantile(closeness[members], 0.25)
    new, old = int((near & is_new).sum()), int((near & ~is_new).sum())
    # By chance, a part of a reason would have new cases as often as the whole reason has.
    sizes = _sizes(is_new, reasons)
    rates = np.append((sizes[1] / (sizes.sum(axis=0) + 1))[:-1], 0.0)
    chance = special.bdtrc(new - 1, new + old, max(float(rates[reasons[members]].mean()), part))
    # A short earlier period easily lacks a case, so up to one is counted in its favour.
    return bool(chance < _CHANCE and new / part > _GROWTH * (old + part) / (1 - part))
