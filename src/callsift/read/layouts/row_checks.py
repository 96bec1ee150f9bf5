"""Rows that are not what a table of turns promises."""

import polars as pl

from callsift.read.headers import key
from callsift.read.table import Table

_YES, _NO = ["true", "1", "yes", "y", "t"], ["false", "0", "no", "n", "f"]
_NOTE = ["note", "privatenote", "internalnote", "internal", "private", "whisper"]
_PRIVATE_VALUES = (
    dict.fromkeys(("public", "ispublic"), _NO)
    | dict.fromkeys(("private", "isprivate", "internal", "isinternal"), _YES)
    | dict.fromkeys(("type", "parttype", "messagetype", "entrytype", "visibility"), _NOTE)
)
_STAMP = r"(?:[(\[][\d:.,/ \-APMhms]+[)\]]|[\d:/,TZ \-APM]+ -)"
_NAME = r"[*#]*\p{L}[\w#.]*(?: [\w.]+){0,2}"
_LABEL = rf"(?:{_STAMP} *)?(?:\[\p{{L}}\w*\]:?|{_NAME} *{_STAMP}?:\**) "
_ROLE_LABEL = r"(?i)\b(?:agent|customer|caller|visitor|user|bot)\]?:"


def is_private(table: Table) -> pl.Series:
    private = pl.repeat(False, table.cells.height, eager=True)
    for cells in table.cells:
        if values := _PRIVATE_VALUES.get(key(cells.name)):
            words = cells.str.to_lowercase().str.replace_all(r"[\W_]", "")
            private |= words.is_in(values).fill_null(False)
    return private


def refuse_transcripts(table: Table, text: pl.Series) -> None:
    """Stops where cells hold whole dialogues: several labelled lines, with a label that recurs."""
    labels = text.str.extract_all(rf"(?:^|\n|\\n|<br ?/?>|<p>| \| )\s*{_LABEL}").list.eval(
        pl.element().str.replace_all(rf"\\n|<[^>]*>|{_STAMP}|\W", "")
    )
    alternates = (labels.list.n_unique() > 1) & (labels.list.n_unique() < labels.list.len())
    is_transcript = alternates | (text.str.count_matches(_ROLE_LABEL) > 1)
    if 2 * is_transcript.sum() > text.count():
        raise table.error(
            is_transcript,
            f"each cell of {text.name!r} holds a whole transcript, which callsift does not split. "
            "Export a row for each turn, with an id, a speaker and a text column.",
        )


def refuse_rounded_ids(table: Table, ids: pl.Series) -> None:
    rounded = ids.str.contains(r"^\d[.,]\d+[eE]\+\d\d$")
    if rounded.any():
        raise table.error(
            rounded,
            f"the id {ids.filter(rounded)[0]} has been rounded, so different conversations may "
            f"share it. Export the file again with {ids.name!r} as text.",
        )
