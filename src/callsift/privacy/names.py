"""Names, user names and secrets made of letters: found by a cue, then masked wherever they recur."""

import polars as pl

from callsift.privacy import cues
from callsift.privacy.lexicon import COMMON, GIVEN, PARTICLES, WORDLIKE
from callsift.privacy.marks import EDGE, MARKS, TEXT, edit, first_match, rejoin
from callsift.privacy.requests import asked

# Scripts written without spaces are left out, or a name would take its whole sentence with it.
_LETTER = r"0-9_\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Devanagari}\p{M}"
WORD = rf"(?:[OoD]['’])?[{_LETTER}]+"
FOUND_SCHEMA = pl.Schema({"conversation": pl.UInt32(), "key": pl.String(), "kind": pl.String()})
_LONGEST_NAME = 4

_WORD, _KEY, _GAP, _KIND = pl.col("word"), pl.col("key"), pl.col("gap"), pl.col("kind")


def mask_names(turns: pl.DataFrame, known: pl.DataFrame, ordinary: list[str]) -> pl.DataFrame:
    """`known` holds words to mask in each conversation besides those that the cues find."""
    rows = _worth_a_look(turns)
    cued = turns[rows]
    words = _find(_words(cued.with_columns(text=cues.marked(cued))), ordinary)
    turns = turns.with_columns(text=turns["text"].clone().scatter(rows, _write(words)))
    found = words.filter(_KIND.is_not_null()).select(FOUND_SCHEMA.names())
    found = pl.concat([known, found]).filter(_KEY.str.len_chars() > 1, ~_KEY.is_in(PARTICLES))
    return _spread(turns, found.unique(["conversation", "key"], keep="first"), ordinary)


def _worth_a_look(turns: pl.DataFrame) -> pl.Series:
    """Rows with a given name, an answer, or a cue before a word that is not an everyday one."""
    lower = turns["text"].str.to_lowercase()
    phrases = lower.str.extract_all(rf"{cues.CUE}[^\s.,!?]+").to_frame().with_row_index("row")
    follower = TEXT.str.split(" ").list.last()
    everyday = sorted(set(COMMON) - set(WORDLIKE))
    cued = phrases.explode("text", empty_as_null=False).filter(~follower.is_in(everyday))["row"]
    others = turns.select(
        cues.WANTS_WORDS
        | TEXT.str.contains(cues.BARE_NAME)
        | lower.str.contains(f"{EDGE}(?:{'|'.join(GIVEN)}){EDGE}")
    )
    return pl.concat([cued, others.to_series().arg_true()]).unique().sort()


def _words(turns: pl.DataFrame) -> pl.DataFrame:
    """A row for each word with the `gap` after it. Each turn starts with an empty word."""
    pieces = ("\x07" + TEXT).str.extract_all(rf"(?:\x07|{WORD})[^{_LETTER}]*")
    words = turns.select("conversation", "asked", piece=pieces).with_row_index("row")
    words = words.explode("piece", empty_as_null=False)
    gap = pl.col("piece").str.replace(f"^{WORD}", "")
    words = words.with_columns(gap=gap).with_columns(word=pl.col("piece").str.strip_suffix(_GAP))
    return words.with_columns(
        key=_WORD.str.to_lowercase(),
        title=_WORD.str.contains(r"^\p{Lu}(?:['’]\p{Lu})?\p{Ll}"),
        opens=_GAP.shift().str.contains(r"[\x07.!?\n]"),
    )


def _write(words: pl.DataFrame) -> pl.Series:
    """The text again, with one placeholder for each run of masked words."""
    run_goes_on = (_KIND == _KIND.shift(-1)) & _GAP.str.contains(rf"^(?:[ -]|{MARKS})+$")
    piece = pl.when(run_goes_on).then(pl.lit("")).otherwise(pl.coalesce(_KIND, _WORD) + _GAP)
    return rejoin(words, piece).str.replace_all(MARKS, "")


def _find(words: pl.DataFrame, ordinary: list[str]) -> pl.DataFrame:
    """Adds the `kind` of each word: its placeholder, or null."""
    title, given, wordlike = pl.col("title"), pl.col("given"), pl.col("wordlike")
    common, rare, fits, closes = pl.col("common"), pl.col("rare"), pl.col("fits"), pl.col("closes")
    inflected = _WORD.str.contains(r"^[a-z]{3,}(?:ed|ing|tion|ble|ous|ful|ment)s?$")
    unfit = ~_WORD.str.contains(r"^[^0-9]{2,}$") | _GAP.str.contains(r"^['’](?:t|ll|re|ve)|^\]")
    words = words.with_columns(
        given=_KEY.is_in(GIVEN),
        wordlike=_KEY.is_in(WORDLIKE) & ~unfit,
        common=_KEY.is_in(COMMON) | unfit,
        lead=_GAP.shift().fill_null(""),
        joined=_GAP.shift().str.contains(rf"^{MARKS}*[ -] ?{MARKS}*$"),
        closes=_GAP.str.contains(r"[,.!?;\n\[]")
        | _KEY.shift(-1).fill_null("").is_in(["", "and", "here", "from", "speaking", "calling"]),
    )
    words = words.with_columns(rare=given | ~(common | wordlike | inflected | _KEY.is_in(ordinary)))
    words = words.with_columns(
        fits=pl.when(common).then(wordlike & title).otherwise(rare | wordlike | title)
    )

    def after(mark: str) -> pl.Expr:
        return pl.col("lead").str.contains(mark, literal=True)

    pair = (pl.col("joined") & fits).shift(-1)
    inside = title & ~pl.col("opens")
    answer = (
        after(cues.ANSWER)
        & (rare | (wordlike & fits))
        & (closes | (pair & closes.shift(-1)) | (title & (inside | pair)))
    )
    alone = (
        after(cues.ANSWER) & rare & pl.col("opens") & (_KEY.shift(-1).fill_null("") == "") & ~title
    )
    proper = (rare | (wordlike & ~common)) & title
    saint = _KEY.shift().is_in(["st", "saint", "san", "santa"])
    kind = first_match(
        (after(cues.SECRET) & (rare | (fits & (title | closes))), "[SECRET]"),
        (after(cues.USERNAME) & (rare | (fits & closes)), "[USERNAME]"),
        (after(cues.STATED) & (fits | (wordlike & pair & rare.shift(-1))), "[NAME]"),
        (answer & asked("security"), "[SECRET]"),
        (alone & asked("username"), "[USERNAME]"),
        (answer & asked("name"), "[NAME]"),
        (alone & asked("password"), "[SECRET]"),
        (after(cues.GREETED) & (proper | (rare & closes)), "[NAME]"),
        (after(cues.INTRODUCED) & proper & (~pl.col("opens") | (pair & rare.shift(-1))), "[NAME]"),
        (
            after(cues.INTRODUCED) & rare & _KEY.shift(-1).is_in(["here", "speaking", "from"]),
            "[NAME]",
        ),
        (
            given
            & ~saint
            & pl.when(wordlike).then(inside).otherwise(title | (_KEY.str.len_bytes() > 3)),
            "[NAME]",
        ),
    )
    words = words.with_columns(kind=kind)

    # A name typed with a capital goes on in lower case only up to the end of its clause.
    surname = fits & (
        title | closes | (~title.shift() & (rare | wordlike) & _KIND.shift(2).is_null())
    )
    link = (_KEY.is_in(PARTICLES) | _WORD.str.contains(r"^[A-HJ-Z]$")) & (
        pair | _KEY.shift(-1).is_in(PARTICLES)
    )
    dotted = (_GAP.shift() == ".") & (_KIND.shift() == "[USERNAME]")
    goes_on = (pl.col("joined") & (surname | link) & (_KIND.shift() != "[USERNAME]")) | dotted
    for _ in range(_LONGEST_NAME - 1):
        words = words.with_columns(kind=pl.coalesce(_KIND, pl.when(goes_on).then(_KIND.shift())))
    return words


def _spread(turns: pl.DataFrame, found: pl.DataFrame, ordinary: list[str]) -> pl.DataFrame:
    pairs = (
        turns.select("conversation", "text").with_row_index("row").join(found, on="conversation")
    )
    rows = pairs.filter(TEXT.str.to_lowercase().str.contains(_KEY, literal=True))["row"]

    def write(turns: pl.DataFrame) -> pl.Series:
        words = _words(turns).join(
            found, on=["conversation", "key"], how="left", maintain_order="left"
        )
        # Mr Bill's bill stays a bill, and May's "May I" stays a question.
        as_name = (
            pl.when(_KEY.is_in(COMMON))
            .then(pl.col("title") & ~pl.col("opens"))
            .otherwise(pl.col("title") | ~_KEY.is_in(ordinary + WORDLIKE) | (_KEY.shift(-1) == ""))
        )
        return _write(words.with_columns(kind=pl.when(as_name).then(_KIND)))

    return edit(turns, pl.int_range(pl.len(), dtype=pl.UInt32).is_in(rows.implode()), write)
