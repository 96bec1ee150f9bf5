"""Which conversation a row belongs to, and where in it."""

from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read.ledger import Ledger
from callsift.read.stack import Stack, each
from callsift.read.table import OWNER, Table, by_value
from callsift.read.times import DAY, EPOCH_FROM, moments

# 3, 3.0, turn3 or call7-3, but not the digits that happen to end a random id.
_TURN_NUMBER = r"^(?:\D*|[^-]*[-_ :#])([0-9]+(?:\.[0-9]+)?)$"

Owners = NDArray[np.uint32]  # a conversation for each row of a stack


def are_one_export(stack: Stack, names: dict[str, str], options: ReadOptions) -> bool:
    """Whether the files are parts of one export, where a conversation may run on or overlap.

    Files that each number their own conversations share most ids, and on other days.
    """
    files = stack.files()
    if len(files) < 3 or not names.keys() & {"time", "date"}:
        return False
    ids = stack.cells.coded(names["id"]).to_physical()
    firsts = pl.concat(
        ids[start:end].arg_unique() + start for start, end in pairwise(files.tolist())
    )
    pieces = pl.DataFrame(
        {"row": firsts, "file": np.searchsorted(files, firsts, "right"), "id": ids[firsts]}
    )
    pieces = pieces.drop_nulls().with_columns(shared=pl.col("id").is_duplicated())
    shared = pieces.filter("shared")
    if shared.is_empty():
        return False
    is_wanted = np.zeros(len(stack), bool)
    is_wanted[shared["row"]] = True

    def times(_: int, table: Table) -> pl.Series:
        at = moments(table, table.cells.to_series(), options)
        return at.filter(is_wanted[table.places["row"]])

    parts = stack.only([names.get("time") or names["date"]]).parts()
    at = pl.concat(each(parts, times, Ledger(), stack.store))
    spans = shared.with_columns(at=at).group_by("id").agg(pl.col("at").max() - pl.col("at").min())
    are_few = (pieces.group_by("file").agg(pl.col("shared").mean())["shared"] < 0.5).all()
    are_close = 2 * (spans["at"] < DAY).sum() > len(spans) and (at % DAY != 0).any()
    is_named = key(names["id"]) != "id" or are_few  # a plain `id` may count each file's turns
    if not ((at >= EPOCH_FROM).any() and is_named and (are_few or are_close)):
        return False
    stack.note(f"conversations joined by id from several files: {len(spans):,}.")
    return True


def group_rows(stack: Stack, coded: pl.Series, shares_ids: bool) -> Owners:
    """Each row's conversation, in the order of their ids. A row with no id stands alone."""
    ids = coded.unique().drop_nulls()
    if len(coded) >= 2 * coded.count() == 2 * len(ids) > 0 and coded[0] is not None:
        stack.note_rows(coded.is_null(), "rows with no id, joined to the conversation above")
        coded = coded.forward_fill()
    # Length first, so that 9 comes before 10.
    text = pl.col("id").cast(pl.String)
    order = ids.to_frame("id").select(pl.arg_sort_by(text.str.len_bytes(), text)).to_series()
    ranks = np.zeros(len(ids) + 1, np.uint32)
    ranks[ids.to_physical()[order]] = np.arange(len(ids))
    owners: Owners = ranks[coded.to_physical().fill_null(0).to_numpy()]
    owners[coded.is_null().arg_true()] = len(ids) + np.arange(coded.null_count())
    # Files may well use the same ids for different conversations.
    if not shares_ids and len(files := stack.files()) > 2:
        first = 0
        for start, end in pairwise(files):
            own = np.unique(owners[start:end])
            owners[start:end] = first + np.searchsorted(own, owners[start:end])
            first += len(own)
    return owners


def changes(values: pl.Series, owners: pl.Series, share: float = 0.5) -> float:
    """Above zero if the value changes within more than `share` of the conversations that repeat it.

    A queue changes in the few that were transferred, and still describes the conversation.
    """
    rows = pl.DataFrame({"owner": owners, "value": values}).drop_nulls()
    counts = rows.group_by("owner").agg(pl.col("value").n_unique(), pl.len())
    distinct = counts.filter(pl.col("len") > 1)["value"]
    return int((distinct > 1).sum()) - share * len(distinct)


def varies(table: Table, values: pl.Series, share: float = 0.5) -> bool:
    return table.poll(changes(values, table.places[OWNER], share))


def spoken_order(table: Table, rows: pl.DataFrame) -> pl.Series:
    """Row positions by conversation, turn number and time.

    The file's own order settles ties only if it agrees with these wherever they differ.
    """
    number, start, row = pl.col("number"), pl.col("start"), pl.col("row")
    keys = rows.with_row_index("row").with_columns(
        number=by_value(rows["order"], _numbers).to_series(),
        length=pl.col("tiebreak").str.len_bytes(),
    )
    if keys["number"].has_nulls() and keys["number"].count():
        by_time = number.has_nulls() & ~start.has_nulls()
        keys = keys.with_columns(number=pl.when(~by_time.over("conversation")).then(number))
    place = ["conversation", *(name for name in ("number", "start") if keys[name].count())]
    keys = keys.sort(place, nulls_last=True, maintain_order=True)
    same = pl.col("conversation") == pl.col("conversation").shift()
    is_tie = pl.all_horizontal(pl.col(name).eq_missing(pl.col(name).shift()) for name in place)
    steps = keys.select(same=same, tie=is_tie, back=row < row.shift()).filter("same")
    if not table.any(steps["tie"]) or not table.any(steps["back"]):
        return keys["row"]
    if table.all(steps.filter(~pl.col("tie"))["back"]):  # newest first
        return keys.sort("row", descending=True).sort(place, nulls_last=True, maintain_order=True)[
            "row"
        ]
    is_placed = (number.is_not_null() | start.is_not_null()).any().over("conversation")
    keys = keys.with_columns(unplaced=pl.when(~is_placed).then(row)).sort("row")
    place += ["unplaced", "end", "length", "tiebreak"]
    doubtful = keys.select(place).is_duplicated()
    table.note_rows(doubtful, "turns that may be out of order, with no time or number of their own")
    return keys.sort([*place, "speaker", "text"], nulls_last=True, maintain_order=True)["row"]


def _numbers(cells: pl.Series) -> pl.DataFrame:
    return cells.str.extract(_TURN_NUMBER).cast(pl.Float64).to_frame()
