"""Turns cut into sentences."""

import polars as pl

from callsift.text.tokens import UNSPACED

_BREAK = "\x00"
_CLOSING = r"\u300d\u300f\uff09\u201d"
# The Arabic question mark, the Urdu full stop and the dandas; and the East Asian marks.
_SPACED, _WIDE = r".?!\u061f\u06d4\u0964\u0965", r"\u3002\uff01\uff1f\uff61"
_END = rf"([{_SPACED}])\s+|([{_WIDE}][{_WIDE}?!]*[{_CLOSING}]*)|\s*\n\s*"
_TIGHT_END = rf"([?!\u061f\u0964])([{UNSPACED}\p{{Arabic}}\p{{Devanagari}}--\pP])|([.?!])([¿¡])"
_QUOTED = rf"([{_CLOSING}])\x00(と|って)"  # the sentence goes on: 「...。」と言われた
_SHORTENED = (
    r"(?i:mrs?|ms|dr|st|e\.g|i\.e|[ap]\.m)"
    r"|[zZ]\. ?B|d\. ?h|u\. ?a|bzw|bzgl|ggf|evtl|inkl|zzgl|[nN]r|Hr|MwSt"
    r"|Sra|Srta|Dra|Uds?|Avda|núm|p\. ?e[jx]|Mme|Mlle|réf|Sig|Sig\.ra|Dott|[dD]hr|[mM]evr|bijv"
    r"|Sr|ул|кв|т\. ?[ек]|напр"
)
_TITLE = rf"\b({_SHORTENED})\.\x00"
_MONTHS = "Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember|April|August|September|November"
# Only what follows tells these from the end of a sentence.
_JOINED = (
    rf"((?i:am|vom|zum|dem|den|bis) [0-9]{{1,2}}\.)\x00({_MONTHS})|( [zdupт]\.)\x00(\w\.|e[jx]\.)"
    r"|((?:[ (\x00]ca|[Ss]tr)\.)\x00([0-9])"
)


def sentences(turns: pl.DataFrame) -> pl.DataFrame:
    """The rows of `turns`, repeated for each sentence of their `text`."""
    marked = (
        pl.col("text")
        .str.replace_all(_END, "${1}${2}" + _BREAK)
        .str.replace_all(_TIGHT_END, "${1}${3}" + _BREAK + "${2}${4}")
        .str.replace_all(_QUOTED, "${1}${2}")
        .str.replace_all(_JOINED, "${1}${3}${5} ${2}${4}${6}")
        .str.replace_all(_TITLE, "${1}. ")
    )
    return (
        turns.with_columns(text=marked.str.split(_BREAK))
        .explode("text", empty_as_null=False)
        .with_columns(pl.col("text").str.strip_chars())
        .filter(pl.col("text") != "")
    )
