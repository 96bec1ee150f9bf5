"""Which conversation a row belongs to, and where in it."""

import polars as pl

from callsift.read.table import Table

# 3, 3.0, turn3 or call7-3, but not the digits that happen to end a random id.
_TURN_NUMBER = r"^(?:\D*|[^-]*[-_ :#])([0-9]+(?:\.[0-9]+)?)$"


def group_rows(table: Table, ids: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The conversations' ids, and each row's position among them. A row with no id stands alone."""
    given = ids.drop_nulls()
    if len(ids) >= 2 * len(given) > 0 and given.is_unique().all() and ids[0] is not None:
        table.note_rows(ids.is_null(), "rows with no id, joined to the conversation above")
        ids = ids.forward_fill()
    # Length first, so that 9 comes before 10.
    rows = ids.to_frame("id").select(
        length=pl.col("id").str.len_bytes().fill_null(2**31),
        id="id",
        row=pl.when(pl.col("id").is_null()).then(pl.int_range(pl.len())),
    )
    distinct = rows.unique().sort(pl.all()).with_row_index("owner")
    owners = rows.join(distinct, on=rows.columns, nulls_equal=True, maintain_order="left")["owner"]
    return distinct["id"], owners


def varies(values: pl.Series, owners: pl.Series, share: float = 0.5) -> bool:
    """Whether the value changes within more than `share` of the conversations that repeat it.

    A queue changes in the few that were transferred, and still describes the conversation.
    """
    rows = pl.DataFrame({"owner": owners, "value": values}).drop_nulls()
    counts = rows.group_by("owner").agg(pl.col("value").n_unique(), pl.len())
    distinct = counts.filter(pl.col("len") > 1)["value"]
    return (distinct > 1).sum() > share * len(distinct)


def spoken_order(table: Table, rows: pl.DataFrame) -> pl.Series:
    """Row positions by conversation, turn number and time; in file order only without either."""
    number = pl.col("order").str.extract(_TURN_NUMBER).cast(pl.Float64)
    all_numbered = number.is_not_null().all().over("conversation")
    is_placed = (number.is_not_null() | pl.col("start").is_not_null()).any().over("conversation")
    is_timed = pl.col("start").is_not_null().all().over("conversation")
    keys = rows.with_row_index("row").with_columns(
        number=pl.when(all_numbered | ~is_timed).then(number),
        unplaced=pl.when(~is_placed).then("row"),
        length=pl.col("tiebreak").str.len_bytes(),
    )
    place = ["conversation", "unplaced", "number", "start", "end", "length", "tiebreak"]
    unknown = keys.select(pl.all_horizontal(pl.col("unplaced", "number", "start").is_null()))
    doubtful = keys.select(place).is_duplicated() | unknown.to_series()
    table.note_rows(doubtful, "turns that may be out of order, with no time or number of their own")
    return keys.sort([*place, "speaker", "text"], nulls_last=True)["row"]
