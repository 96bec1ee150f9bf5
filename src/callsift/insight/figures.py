"""The figures of a reason, a theme or a whole export: sizes, time and cost, with intervals."""

import numpy as np
import polars as pl

from callsift.core.arrays import Floats
from callsift.options.costing import CostOptions

SHARE_DECIMALS = 9
DECIMALS = 4
SOURCES = ("given", "derived", "estimated")
Z = 1.96  # standard errors in a 95% interval
_ENDS = ("", "_low", "_high")
_UNITS, _MOST_UNITS = 1e12, 1e30  # to a minute or a share; and of one conversation
_ROWS_AT_ONCE = 100_000


def sums(parts: pl.DataFrame, group: str) -> pl.DataFrame:
    """A row for each `group`, from one for each group of each conversation, with its `share`.

    `minutes`, `cost`, `source` and `doubt` are those of the whole conversation. The sums are whole
    numbers, so they add up the same in any order, and over any number of machines.
    """
    share = pl.col("share")
    terms = {"conversations": pl.lit(1.0), "share": share, "unrated": pl.col("cost").is_null()}
    for name in ("minutes", "cost"):
        value = share * pl.col(name).fill_null(0)
        terms |= {name: value, f"{name}_square": value**2, f"{name}_doubt": value * pl.col("doubt")}
    terms |= {source: terms["minutes"] * (pl.col("source") == source) for source in SOURCES}
    units = {
        name: (term * _UNITS).clip(0, _MOST_UNITS).round().cast(pl.Int128)
        for name, term in terms.items()
    }
    pieces = (
        piece.select(group=group, **units).group_by("group").sum()
        for piece in parts.iter_slices(_ROWS_AT_ONCE)
    )
    return pl.concat(pieces).group_by("group").sum()


def figures(
    summed: pl.DataFrame, groups: pl.Series, total: int, options: CostOptions
) -> pl.DataFrame:
    """A row for each of the groups, from their `sums` over `total` conversations."""
    rows = groups.to_frame("group").join(summed, on="group", how="left", maintain_order="left")
    of = {
        it.name: it.cast(pl.Float64).fill_null(0).to_numpy() / _UNITS for it in rows.drop("group")
    }

    def with_interval(title: str, name: str) -> dict[str, Floats]:
        spread = np.maximum(of[f"{name}_square"] - of[name] ** 2 / total, 0)
        error = np.sqrt(spread * total / max(total - 1, 1) + of[f"{name}_doubt"] ** 2)
        # On a log scale: never below 0.
        reach = np.exp(Z * error / np.where(of[name] > 0, of[name], 1))
        exact = _rounded_together(of[name])
        ends = (exact, (exact / reach).round(DECIMALS), (exact * reach).round(DECIMALS))
        return {title + end: column for end, column in zip(_ENDS, ends, strict=True)}

    with np.errstate(invalid="ignore"):
        sources = {f"{it}_share": (of[it] / of["minutes"]).round(DECIMALS) for it in SOURCES}
    table = pl.DataFrame(
        {
            "conversations": of["conversations"].round().astype(np.int64),
            **sources,
            **_with_wilson_interval(of["share"] / total, total),
            **with_interval("handle_minutes", "minutes"),
            **with_interval("cost", "cost"),
        }
    ).fill_nan(None)
    if of["unrated"].any():
        table = table.with_columns(pl.lit(None, pl.Float64).alias(f"cost{end}") for end in _ENDS)
    scale = yearly_scale(total, options)
    first = ("conversations", "share", "handle_minutes", "cost")
    return table.select(
        *first,
        pl.exclude(first),
        (pl.col("conversations") * scale).round().cast(pl.Int64).alias("yearly_conversations"),
        *(
            (pl.col(name + end) * scale / unit).round(2).alias(f"yearly_{yearly}{end}")
            for name, yearly, unit in (("handle_minutes", "hours", 60), ("cost", "cost", 1))
            for end in _ENDS
        ),
    )


def yearly_scale(total: int, options: CostOptions) -> pl.Expr:
    return pl.lit(options.yearly_volume, pl.Float64) / total


def _with_wilson_interval(share: Floats, total: int) -> dict[str, Floats]:
    spread = Z * np.sqrt(np.maximum(share * (1 - share), 0) * total + Z**2 / 4)
    low, high = ((share * total + Z**2 / 2 + sign * spread) / (total + Z**2) for sign in (-1, 1))
    ends = {"share": share, "share_low": low, "share_high": high}
    return {name: column.clip(0, 1).round(SHARE_DECIMALS) for name, column in ends.items()}


def _rounded_together(values: Floats) -> Floats:
    """Rounded so that they keep their sum: the largest remainders go up."""
    units = values * 10**DECIMALS
    whole = np.floor(units)
    whole[np.argsort(whole - units, kind="stable")[: round((units - whole).sum())]] += 1
    result: Floats = whole / 10**DECIMALS
    return result
