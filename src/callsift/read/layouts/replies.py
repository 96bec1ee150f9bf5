"""Posts that have no conversation id, and only name the post that they answer."""

from dataclasses import replace

import numpy as np
import polars as pl

from callsift.core.fields import key
from callsift.read import headers
from callsift.read.ids import refuse_rounded
from callsift.read.runs import Rows
from callsift.read.stack import Stack

_OWN = ("tweetid", "statusid", "postid", "messageid", "id")
_PARENTS = ("inresponsetotweetid", "inreplytotweetid", "inreplytostatusid", "inreplytoid")
_MOST_REPLIES = 3  # a post with more is an announcement, which strangers answer
_THREAD = "thread"


def threaded(stack: Stack) -> tuple[Stack, str | None]:
    """With a column that gives each post the id of the first in its chain, and its name."""
    columns = {key(name): name for name in stack.cells.columns}
    own, parent = (
        next((columns[it] for it in some if it in columns), "") for some in (_OWN, _PARENTS)
    )
    is_grouped = _THREAD in columns or any(map(headers.names_conversations, columns))
    if is_grouped or stack.cells.count(own) < len(stack) or not stack.cells.count(parent):
        return stack, None
    names = pl.Categories.random()
    posts, parents = (
        # A column with gaps is often saved as floats.
        pl.concat(
            it.str.strip_suffix(".0").cast(pl.Categorical(names)) for it in stack.cells.pieces(name)
        )
        for name in (own, parent)
    )
    refuse_rounded(stack, posts)
    refuse_rounded(stack, parents)
    ids = names.to_series()
    links = (
        pl.DataFrame([posts.to_physical(), parents.to_physical()])
        .drop_nulls()
        .unique(own, keep="first")
    )
    links = links.filter(pl.len().over(parent) <= _MOST_REPLIES)
    firsts = np.arange(len(ids), dtype=np.uint32)
    firsts[links[own]] = links[parent]
    for _ in range(len(ids).bit_length()):  # each step doubles the reach
        firsts = firsts[firsts]
    threads = stack.cells.split(pl.Series(firsts[posts.to_physical()]))
    runs = [
        stack.store.keep(run.frame().with_columns(ids[rows].alias(_THREAD)))
        for run, rows in zip(stack.cells.runs, threads, strict=True)
    ]
    stack.note(f"conversations are the chains of replies in {parent!r}.")
    return replace(stack, cells=Rows(runs, [*stack.cells.columns, _THREAD])), _THREAD
