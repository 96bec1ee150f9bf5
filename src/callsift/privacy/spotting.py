"""Decides which words are a name, a user name or a secret, from their cue and how rare they are."""

# ruff: noqa: RUF001 (people type curly apostrophes)

import polars as pl

from callsift.privacy import cues, lexicon
from callsift.privacy.marks import MARKS, first_match
from callsift.privacy.requests import asked

_LONGEST_NAME = 4
_WORD, _KEY, _GAP, _KIND = pl.col("word"), pl.col("key"), pl.col("gap"), pl.col("kind")
_NEXT = _KEY.shift(-1).fill_null("")

TITLE = _WORD.str.contains(r"^\p{Lu}(?:['’]\p{Lu})?\p{Ll}")
OPENS = _GAP.shift().str.contains(r"[\x08.!?\n]")  # a sentence

_TITLE, _OPENS = pl.col("title"), pl.col("opens")
_FREQUENT, _WORDLIKE, _COMMON = pl.col("frequent"), pl.col("wordlike"), pl.col("common")
_RARE = pl.col("rare")  # is no ordinary word
_FITS = pl.col("fits")  # could be a name, given a good cue
_JOINED = pl.col("joined")  # only a space or a hyphen comes before it
_CLOSES = pl.col("closes")  # ends a clause
_PAIR = (_JOINED & _FITS).shift(-1)


def kinds(words: pl.DataFrame, ordinary: list[str]) -> pl.Series:
    """The placeholder for each word, or null."""
    seed = _GAP.shift().str.contains(r"[\x01-\x07]") | _KEY.is_in(lexicon.FREQUENT)
    seeds = words.select(seed=seed)
    reach = (pl.col("seed").shift(by) for by in range(-1, _LONGEST_NAME + 2))
    rows = seeds.select(pl.any_horizontal(reach)).to_series().arg_true()
    near = _described(words[rows], ordinary).with_columns(kind=_first_word(), firm=_firmly_cued())
    for _ in range(_LONGEST_NAME - 1):
        near = near.with_columns(kind=pl.coalesce(_KIND, pl.when(_goes_on()).then(_KIND.shift())))
    return pl.repeat(None, words.height, dtype=pl.String, eager=True).scatter(rows, near["kind"])


def _described(words: pl.DataFrame, ordinary: list[str]) -> pl.DataFrame:
    inflected = _WORD.str.contains(r"^[a-z]{3,}(?:ed|ing|tion|ble|ous|ful|ment)s?$")
    unfit = ~_WORD.str.contains(r"^[^0-9]{2,}$") | _GAP.str.contains(r"^['’](?:t|ll|re|ve)|^\]")
    words = words.with_columns(
        title=TITLE,
        opens=OPENS,
        frequent=_KEY.is_in(lexicon.FREQUENT),
        wordlike=_KEY.is_in(lexicon.WORDLIKE) & ~unfit,
        common=_KEY.is_in(lexicon.COMMON + lexicon.AFTER_PLACE_NAME) | unfit,
        joined=_GAP.shift().str.contains(rf"^{MARKS}*[ -] ?{MARKS}*$"),
        closes=_GAP.str.contains(r"[,.!?;\n\[]")
        | _NEXT.is_in(["", "and", "here", "from", "speaking", "calling"]),
        place=(_NEXT.is_in(lexicon.AFTER_PLACE_NAME) & (_GAP == " "))
        | _KEY.shift().is_in(lexicon.BEFORE_PLACE_NAME),
    )
    words = words.with_columns(
        rare=~_WORDLIKE & (_FREQUENT | ~(_COMMON | inflected | _KEY.is_in(ordinary)))
    )
    fits = pl.when(_COMMON).then(_WORDLIKE & _TITLE).otherwise(_RARE | _WORDLIKE | _TITLE)
    return words.with_columns(fits=fits)


def _after(mark: str) -> pl.Expr:
    return _GAP.shift().str.contains(mark, literal=True)


def _firmly_cued() -> pl.Expr:
    return _after(cues.STATED) | _after(cues.ANSWER) | _after(cues.SECRET)


def _first_word() -> pl.Expr:
    inside = _TITLE & ~_OPENS
    rare_pair = _PAIR & _RARE.shift(-1)
    answer = (
        _after(cues.ANSWER)
        & (_RARE | (_WORDLIKE & _FITS))
        & (_CLOSES | (_PAIR & (_TITLE | _CLOSES.shift(-1))) | inside | (_FREQUENT & _TITLE))
    )
    lone_answer = _after(cues.ANSWER) & _RARE & _OPENS & (_NEXT == "") & ~_TITLE
    proper = _TITLE & (_RARE | (_WORDLIKE & ~_COMMON))
    dotted = (_GAP == ".") & _RARE.shift(-1)
    announced = _NEXT.is_in(["here", "speaking", "from"])
    subject = _NEXT.is_in(["is", "was", "has", "and", "said", "s"]) | (rare_pair & _TITLE.shift(-1))
    plain_name = pl.when(_WORDLIKE).then(inside | (_TITLE & subject))
    return first_match(
        (_after(cues.SECRET) & (_RARE | (_FITS & (_TITLE | _CLOSES))), "[SECRET]"),
        (_after(cues.USERNAME) & (_RARE | (_FITS & _CLOSES) | dotted), "[USERNAME]"),
        (_after(cues.STATED) & (_FITS | (_WORDLIKE & rare_pair)), "[NAME]"),
        (pl.col("place"), None),
        (answer & asked("security"), "[SECRET]"),
        (lone_answer & asked("username"), "[USERNAME]"),
        (answer & asked("name"), "[NAME]"),
        (lone_answer & asked("password"), "[SECRET]"),
        (_after(cues.GREETED) & (proper | ((_RARE | _FREQUENT) & _CLOSES)), "[NAME]"),
        (_after(cues.INTRODUCED) & (proper | _FREQUENT | (_RARE & announced)), "[NAME]"),
        (_after(cues.BARE) & _RARE & rare_pair, "[NAME]"),
        (_FREQUENT & plain_name.otherwise(_TITLE | (_KEY.str.len_bytes() > 3)), "[NAME]"),
    )


def _goes_on() -> pl.Expr:
    """Whether a word belongs with the masked word before it."""
    namelike = _RARE | _WORDLIKE | pl.col("firm").shift()
    # Without capitals, only a clause's end or a name's second word is taken.
    bounded = _TITLE | _CLOSES | (~_TITLE.shift() & _KIND.shift(2).is_null())
    particle = _KEY.is_in(lexicon.PARTICLES) | _WORD.str.contains(r"^[A-HJ-Z]$")
    link = particle & (_PAIR | _NEXT.is_in(lexicon.PARTICLES))
    return (
        pl.when(_KIND.shift() == "[USERNAME]")
        .then((_GAP.shift() == ".") & (_KEY != ""))
        .otherwise(_JOINED & ((_FITS & namelike & bounded) | link))
    )
