"""Known labels, for scoring."""

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.options.reading import ReadOptions
from callsift.read import containers
from callsift.read.headers import found, guess
from callsift.read.reading import read_pieces
from callsift.read.table import list_items


def read_truth(source: object) -> pl.DataFrame:
    """The columns `id` and `labels`, with the ids that `read` gives the same conversations.

    Conversations with no label are left out, as are those not marked `exact` where any are marked.
    """
    options = ReadOptions()
    stack = containers.load(source, options)
    columns = stack.cells.columns
    identifier, label = guess(columns, "id"), guess(columns, "label")
    is_export = stack.turns is not None or (not identifier and guess(columns, "text"))
    if len(columns) == 2 and (identifier or label) and not is_export:
        identifier = identifier or next(name for name in columns if name != label)
        label = label or next(name for name in columns if name != identifier)
    if not label or not (identifier or is_export):
        raise CallsiftError(
            f"{stack.name} needs the columns id and label ({found(columns)}). Add or rename them."
        )
    table = stack.only(
        [it for it in columns if it in (identifier, label, "label", "exact")]
    ).whole()
    ids = table.column(identifier)
    if is_export:
        ids = read_pieces([stack], options).corpus.conversations["id"]
    # Records of one file may give either a list or a single label.
    cells = table.column(label).fill_null(table.column("label" if "label" in columns else None))
    truth = pl.DataFrame({"id": ids, "labels": list_items(cells)})
    if "exact" in columns:
        truth = truth.filter(table.cells["exact"].str.to_lowercase().is_in(["true", "1", "yes"]))
    pairs = truth.explode("labels").drop_nulls().unique(maintain_order=True)
    if pairs.is_empty():
        raise CallsiftError(f"{table.name} has no labelled conversations. Fill in {label!r}.")
    return pairs.group_by("id", maintain_order=True).agg("labels")
