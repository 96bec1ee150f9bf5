"""Short phrases that could serve as a name, in any language but English. No grammar is assumed."""

import polars as pl

from callsift.text.wording import wording

_REACH = 6
_LINKS = {"ja": r"^[をがの]$", "zh": "^的$", "hi": "^(?:का|की|के|में)$"}
_LINK = r"^\p{L}{1,3}$"
_NO_LINK = "und ich sie et je ou y e o en ik и я و أو"
# "c" is a word with content, "l" a link such as "de", "n" a negation, and "." anything else.
_FORMS = ["c", "cc", "ccc", "clc", "cclc", "clcc", "cnc", "ccnc", "clcnc"]


def other_phrases(words: pl.DataFrame, language: str) -> pl.DataFrame:
    """As `phrases`, from the words of one language."""
    lists, word = wording(language), pl.col("word")
    link = word.str.contains(_LINKS.get(language, _LINK)) & ~word.is_in(_NO_LINK.split())
    kinds = {"c": pl.col("content"), "n": word.is_in(lists.negations), "l": link}
    other = pl.lit(".")
    noun = word.shift(1).is_in(lists.determiners) | word.shift(-1).is_in(["を", "が", "は", "の"])
    if language == "de":
        noun = pl.col("shown").str.contains(r"^\p{Lu}") & ~pl.col("sentence").is_first_distinct()
    kept = words.with_columns(
        kind=pl.coalesce(*(pl.when(is_).then(pl.lit(kind)) for kind, is_ in kinds.items()), other),
        noun=noun.fill_null(False) | (not lists.determiners and language != "ja"),
    ).filter(~word.is_in(lists.skipped))

    def ahead(name: str, by: int) -> pl.Expr:
        return pl.when(pl.col("sentence").shift(-by) == pl.col("sentence")).then(
            pl.col(name).shift(-by)
        )

    windows = kept.select(
        "reason",
        "case",
        "sentence",
        "weight",
        "noun",
        # Left out, a negation would turn "never received" into its opposite.
        negation=pl.when(ahead("kind", -1) == "n").then(ahead("shown", -1)),
        kinds=pl.concat_str(ahead("kind", at).fill_null(".") for at in range(_REACH + 1)),
        before=pl.concat_str(ahead("kind", at).fill_null(".") for at in (-2, -1)),
        **{f"{name}{at}": ahead(name, at) for name in ("shown", "term") for at in range(_REACH)},
    ).lazy()
    return pl.concat(_uses(windows, form) for form in _FORMS).collect()


def _uses(windows: pl.LazyFrame, form: str) -> pl.LazyFrame:
    kinds, end = pl.col("kinds"), len(form)
    closing = pl.when(kinds.str.contains(rf"^{form}n\.")).then(f"shown{end}")  # "geht nicht"
    shown = ["negation", *(f"shown{at}" for at in range(end)), closing]
    terms = [f"term{at}" for at, kind in enumerate(form) if kind == "c"]
    return windows.filter(kinds.str.starts_with(form)).select(
        "reason",
        "case",
        "sentence",
        "weight",
        text=pl.concat_str(shown, separator=" ", ignore_nulls=True),
        key=pl.concat_list(terms).list.sort().list.join(" "),
        whole=~kinds.str.contains(f"^{form}l?c") & ~pl.col("before").str.contains("c$|cl"),
        noun="noun",
        acts=False,
    )
