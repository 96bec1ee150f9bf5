"""The values of the factors, as a table of `reason_id` and one column each."""

import polars as pl

from callsift.core.corpus import MAY_BE_CUSTOMER
from callsift.core.fields import Field, column_for
from callsift.insight.automation.steps import LEAST_CASES
from callsift.insight.tables import Tables
from callsift.text.lexicon import is_subject
from callsift.text.tokens import ANY_PLACEHOLDER, Tokens

_REQUEST_WORDS = 8
_USUAL_WORD = 0.15
_PASS = "(?:connect|transfer|pass|forward|hand|refer|rais)"
_SOMEONE = r"(?:\w+ ){0,3}(?:team|department|specialist|colleague|agent|advis[eo]r|someone|support)"
_PASSED_ON = "|".join(
    [
        r"\bescalat(?:e|ed|ing)\b|\btransfer(?:ring|red)? (?:you|your call)\b",
        r"\bput\w* you through",
        rf"\b{_PASS}\w* (?:\w+ ){{1,3}}(?:to|with) {_SOMEONE}",
        r"\b(?:my|a|our|(?:notify|contact|inform)\w* the) (?:manager|supervisor)\b",
        r"(?:leite (?:ich )?sie|sie an) .{0,40}weiter|verbinde sie|eskalier|vorgesetzte",
        r"vous transf[eè]re|vous passe (?:un|le|mon)|verbind u door|doorverbind|aktar\wyorum",
        r"l[eoa] (?:transfiero|paso con)|transferi(?:rl[eoa]|-l[oa]|r você)",
        r"la (?:trasferisco|metto in contatto)",
        r"(?:переключ|перевед|соедин)\w+ вас",
        r"[أا]حولك|تحويلك",
        r"[אמ]עבירה? אות[ךכ]",
        r"[转轉]接[到给給至您]|[为為]您[转轉]接|[转轉]人工",
        r"おつなぎ|お繋ぎ|担当.{0,6}代わ|연결해 ?드리",
    ]
)
_YES, _NO = r"^(?:y|yes|true|transferred|escalated)$", r"^(?:n|no|false|none|not\b.*)?$"
_BAD = r"^(?:bad|negative|poor|no$|false|(?:very )?(?:un|dis|not )satisfied|thumbs.down)"
_GOOD = r"^(?:good|positive|great|excellent|yes|true|(?:very )?satisfied|thumbs.up)"
_SCALES = ((0, 1), (1, 5), (0, 10), (0, 100))
_LEAST_RATINGS = 5
_SHARED_ID = 20  # with more conversations than this and a twentieth of all, an id is "guest"


def request_variety(turns: pl.DataFrame) -> pl.DataFrame:
    """How many of a request's first telling words few other requests of its reason use."""
    asked = turns.filter(MAY_BE_CUSTOMER)
    asked = asked.filter(pl.int_range(pl.len()).over("case") < 4)
    tokens = Tokens.of(asked["text"])
    telling = is_subject(tokens.words).to_numpy()[tokens.ids]
    words = (
        asked["reason_id", "case"][tokens.owners[telling]]
        .with_columns(term=tokens.terms.gather(tokens.ids[telling]))
        .unique(maintain_order=True)
        .filter(pl.int_range(pl.len()).over("case") < _REQUEST_WORDS)
        .with_columns(cases=pl.col("case").n_unique().over("reason_id"))
        .filter(pl.col("cases") >= LEAST_CASES)
    )
    rare = pl.len().over("reason_id", "term") - 1 < _USUAL_WORD * (pl.col("cases") - 1)
    return _means(words.with_columns(request_variety=rare), "request_variety")


def transfer_rate(tables: Tables, turns: pl.DataFrame) -> pl.DataFrame:
    """The higher of what the export records and what agents say."""
    said = (
        turns.filter(pl.col("speaker").eq("agent").fill_null(True))
        .with_columns(transfer_rate=pl.col("text").str.to_lowercase().str.contains(_PASSED_ON))
        .group_by("reason_id", "case")
        .agg(pl.col("transfer_rate").any())
    )
    rates = [_means(said, "transfer_rate")]
    if (cells := _cells(tables, "transfers")) is not None:
        cells = cells.fill_null("")
        passed = (_numbers(cells) > 0).fill_null(_sides(cells, _NO, _YES) > 0)
        rates.append(_by_reason(tables, passed.alias("transfer_rate")))
    return pl.concat(rates).group_by("reason_id").max()


def repeat_rate(tables: Tables, days: float) -> pl.DataFrame:
    customers = _cells(tables, "customer")
    if customers is None:
        return pl.DataFrame(schema={"reason_id": pl.String, "repeat_rate": pl.Float64})
    customer, date = pl.col("customer"), pl.col("date")
    known = (
        pl.DataFrame({"customer": customers, "date": tables.conversations["date"]})
        .with_row_index("conversation")
        .filter(
            date.is_not_null(), customer != "", ~customer.str.contains(f"(?i){ANY_PLACEHOLDER}")
        )
        .filter(pl.len().over("customer") <= max(_SHARED_ID, len(customers) / 20))
    )
    again = (customer == customer.shift(-1)) & (
        pl.col("reason_id") == pl.col("reason_id").shift(-1)
    )
    soon = (date.shift(-1) - date).dt.total_seconds() <= days * 86_400
    return (
        known.join(tables.parts["conversation", "reason_id"], on="conversation")
        .sort("reason_id", "customer", "date")
        .with_columns(repeat_rate=(again & soon).fill_null(False))
        .pipe(_means, "repeat_rate")
    )


def csat(tables: Tables) -> pl.DataFrame:
    """Ratings in words, or on the smallest usual scale that holds nearly all the numbers."""
    cells = _cells(tables, "csat")
    if cells is None:
        return pl.DataFrame(schema={"reason_id": pl.String, "csat": pl.Float64})
    numbers = _numbers(cells)
    top = numbers.quantile(0.98) or 0
    low, high = next((scale for scale in _SCALES if top <= scale[1]), _SCALES[-1])
    rated = ((numbers - low) / (high - low)).set(
        ~numbers.is_between(low, high).fill_null(True), None
    )
    rated = rated.fill_null(_sides(cells, _BAD, _GOOD))
    return _by_reason(tables, rated.alias("csat"), _LEAST_RATINGS)


def _cells(tables: Tables, field: Field) -> pl.Series | None:
    column = column_for(field, tables.metadata_columns)
    return tables.conversations[column].str.strip_chars().str.to_lowercase() if column else None


def _numbers(cells: pl.Series) -> pl.Series:
    """The number that a cell starts with, as in "4", "4,5" or "5 - Very satisfied"."""
    return cells.str.extract(r"^(-?[0-9]+(?:[.,][0-9]+)?)").str.replace(",", ".").cast(pl.Float64)


def _sides(cells: pl.Series, low: str, high: str) -> pl.Series:
    """0, 1 or a half for a cell in words, and null for one that is not understood."""
    values = {low: 0.0, high: 1.0, "^(?:neutral|neither|ok)": 0.5}
    found = (pl.when(cells.str.contains(words)).then(value) for words, value in values.items())
    return pl.select(pl.coalesce(found)).to_series()


def _by_reason(tables: Tables, values: pl.Series, least: int = 1) -> pl.DataFrame:
    rows = tables.parts.select(
        "reason_id", values.gather(tables.parts["conversation"])
    ).drop_nulls()
    return _means(rows.filter(pl.len().over("reason_id") >= least), values.name)


def _means(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    # Summed as whole numbers, which no order of rows or threads can change.
    total = (pl.col(column).cast(pl.Float64) * 1e6).round().cast(pl.Int64).sum()
    return rows.group_by("reason_id").agg(total / pl.len() / 1e6)
