"""Numbers and codes, typed or spoken. Their shape and their context say which kind each is."""

# ruff: noqa: RUF001 (people type curly apostrophes)

from functools import partial

import polars as pl

from callsift.privacy import requests
from callsift.privacy.marks import EDGE, TEXT, cut, edit, fill, first_match
from callsift.privacy.requests import asked

_DIGIT_WORD = (
    r"zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|double|triple"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_SPOKEN = (
    rf"(?i-u:\b(?:{_DIGIT_WORD})(?:[ ,-]+(?:{_DIGIT_WORD})){{3,}}\b)"
    rf"|{EDGE}[0-9](?:[ -][0-9]){{3,}}{EDGE}"
)
_MONTH = (
    r"(?i-u:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sept?|oct(?:ober)?|nov|dec|(?:sept|nov|dec)ember)"
)
_DATE = (
    r"(?:19|20)[0-9]{2}[-/.][01]?[0-9][-/.][0-3]?[0-9](?:T[0-9:.]+Z?)?"
    r"|[0-3]?[0-9][-/.][0-3]?[0-9][-/.](?:19|20)?[0-9]{2}"
    rf"|(?:[0-3]?[0-9](?:st|nd|rd|th)?[ -]?(?:of )?{_MONTH}|{_MONTH} [0-3]?[0-9](?:st|nd|rd|th)?)"
    r"[, -]*(?:19|20)[0-9]{2}"
)
_DAY = rf"{_MONTH}[0-9]{{1,2}}(?:st|nd|rd|th)|[0-9]{{1,2}}(?:[a-z]{{2}})?-[0-9]{{1,2}}[a-z]{{2}}"
_QUANTITY = r"[0-9]{1,2}:[0-9]{2}[A-Za-z]*|[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+[.,][0-9]{1,2}"
_IBAN = r"(?i-u:[a-z]{2}[0-9]{2} [a-z0-9]{4})(?: [0-9]{4}){2,6}(?: [0-9]{1,3})?"
_CARD = r"[0-9]{4}(?:[ -][0-9]{4}){3}|[0-9]{4}[ -][0-9]{6}[ -][0-9]{4,5}"
_PHONE = (
    r"\+[0-9]{1,3}(?:[ .-]?\(?[0-9]{1,4}\)?){2,5}[0-9]"
    r"|(?:1[ .-])?(?:\([0-9]{2,5}\)[ -]?|[0-9]{3}[ .-])[0-9]{3,4}[ .-]?[0-9]{4}"
    r"|0[0-9](?:[ .-][0-9]{2}){4}|0[0-9]{2,4}[ /-][0-9]{3,8}(?:[ -][0-9]{2,4}){0,2}"
)
_HYPHENATED = r"[0-9]+(?:-[0-9]+){2,}"
_GROUPS = r"[0-9]{3,}(?: [0-9]{3,})+"
_TOKEN = (
    r"(?:[A-Z]+-)*[A-Za-z_]*(?:[a-z]\.[a-z]+)?[0-9][A-Za-z0-9_]*(?:-[A-Za-z]*[0-9][A-Za-z0-9]*)*"
)
_CANDIDATE = (
    rf"{_SPOKEN}|{EDGE}(?:{_IBAN}|{_CARD}|{_DATE}|{_HYPHENATED}){EDGE}"
    rf"|(?:{_PHONE}){EDGE}|{EDGE}(?:{_QUANTITY}|{_GROUPS}|{_TOKEN}|[A-Z]{{6,}}){EDGE}"
)
_WORTH_A_LOOK = (
    r"[0-9]{3}|[A-Za-z_][0-9]|[0-9][A-Za-z]{3}|[0-9][A-Z]|[A-Z]{6}|[0-9]{2}(?:[ ./-][0-9]{2}){2}"
    rf"|{_SPOKEN}"
)
# All that the rules for addresses and codes can match holds one of these.
HAS_CODE = rf"[0-9]|[A-Z]{{6}}|{_SPOKEN}"

_UNIT = (
    r"dollars?|bucks|usd|euros?|eur|pounds?|gbp|yen|rupees?|kr|credits?|points?|miles|km|kwh"
    r"|[kmgt]b(?:ps)?|[mg]hz|mah|[ap]\.?m|hours?|hrs?|min(?:ute)?s?|days?|weeks?|months?|years?"
    r"|nights?|people|stars?|st|nd|rd|th"
)
_LINK = (
    r"(?: (?:number|code|no\.?|is|was|it['’]?s|would|will|be|to|as|ist|es|est|either|now|on file))*"
    r"""[\s:=#"'-]*"""
)

_MATCH, _BEFORE, _AFTER = pl.col("match"), pl.col("before"), pl.col("after")


# A word with a digit or a symbol inside it, which no sentence would hold.
_ODD_WORD = (
    r"[^\s\[]*(?:[0-9][^\s\[]*[A-Za-z]|[A-Za-z][0-9]|[A-Za-z0-9][!@#$%^&*_+]+[A-Za-z0-9])"
    r"""(?:\S*[^\s.,?"')])?"""
)
_STATED_PASSWORD = rf"((?i:{requests.PASSWORD}){EDGE}{_LINK}){_ODD_WORD}"
_LABELS = {
    "birth": f"(?:{requests.BIRTH})(?: on)?",
    "[SECRET]": f"{requests.PIN}|{requests.PASSWORD}",
    "[USERNAME]": requests.USERNAME,
    "[POSTCODE]": requests.POSTCODE,
    "[NUMBER]": f"{requests.NUMBER}|id",
    "[CARD]": "ending(?: in| with)?|ends (?:in|with)|digits(?: are)?",
    "loose": "order|account|acct",
}


def mask_passwords(turns: pl.DataFrame) -> pl.DataFrame:
    hints = TEXT.str.contains(f"(?i){requests.PASSWORD}")
    return edit(
        turns, hints, lambda told: told["text"].str.replace_all(_STATED_PASSWORD, "${1}[SECRET]")
    )


def mask_codes(turns: pl.DataFrame, ordinary: list[str]) -> pl.DataFrame:
    return edit(
        turns,
        TEXT.str.contains(_WORTH_A_LOOK),
        lambda near: fill(cut(near, _CANDIDATE), partial(_placeholders, ordinary=ordinary)),
    )


def _is(pattern: str) -> pl.Expr:
    return _MATCH.str.contains(f"^(?:{pattern})$")


def _placeholders(matches: pl.DataFrame, ordinary: list[str]) -> pl.Series:
    # "iphone12" and "2nights" are a word and a count that lost their space.
    stem = _MATCH.str.strip_chars("0123456789-")
    size = _MATCH.str.len_bytes()
    matches = matches.with_columns(
        before=_BEFORE.str.tail(40).str.to_lowercase(),
        numeric=_is(rf"[0-9 ().+/-]+|{_SPOKEN}"),
        digits=_MATCH.str.replace_all("[A-Za-z]+", "0")
        .str.replace_all("[^0-9]+", "")
        .str.len_bytes(),
        date=_is(_DATE),
        capitals=_is("[A-Z]+"),
        wordy=stem.str.to_lowercase().is_in(ordinary) & (size - stem.str.len_bytes() <= 3),
        shouted=TEXT.str.contains(f"[A-Z]{{3}} [A-Z]{{2,}}{EDGE}"),
        pin_nearby=asked("pin") | TEXT.str.contains(r"(?i-u)\bpin\b"),
    )
    numeric, digits, date, capitals, wordy, shouted, pin_nearby = map(
        pl.col, ["numeric", "digits", "date", "capitals", "wordy", "shouted", "pin_nearby"]
    )
    label = {
        kind: _BEFORE.str.contains(f"{EDGE}(?:{words}){_LINK}$") for kind, words in _LABELS.items()
    }
    harmless = (
        date
        | (size < 3)
        | (capitals & (wordy | shouted))
        | _is(rf"{_QUANTITY}|[0-9]{{1,6}}(?i-u:{_UNIT})|{_DAY}|[0-9]{{1,3}}-[0-9]{{1,3}}")
        | _BEFORE.str.contains(r"[$€£¥₹] ?$")
        | (numeric & (size < 8) & _AFTER.str.contains(rf"^ ?(?:[€£%]|(?i-u:(?:{_UNIT})\b))"))
        | (_is("(?:19|20)[0-9]{2}") & _BEFORE.str.contains(rf"(?:in|since|of|from|{_MONTH}) $"))
    )
    long = pl.when(numeric).then(digits >= 4).otherwise(size >= 5)
    handle = _is("[a-z_.]{2,}[0-9]+")
    placeholder = first_match(
        (date & (asked("birth") | label["birth"]), "[SECRET]"),
        (harmless, None),
        (label["[SECRET]"] & ~capitals, "[SECRET]"),
        (label["[USERNAME]"], "[USERNAME]"),
        (label["[POSTCODE]"], "[POSTCODE]"),
        (numeric & digits.is_between(15, 16), "[CARD]"),
        (label["[NUMBER]"] | _BEFORE.str.ends_with("#"), "[NUMBER]"),
        (label["[CARD]"] & numeric, "[CARD]"),
        (label["loose"] & long & ~capitals, "[NUMBER]"),
        (_is(f"{_PHONE}|0[0-9]{{10}}"), "[PHONE]"),
        (numeric & (digits >= 7) & _BEFORE.str.contains("phone|mobile|cell|call|reach"), "[PHONE]"),
        (numeric & digits.is_between(4, 5) & asked("postcode") & ~pin_nearby, "[POSTCODE]"),
        (numeric & digits.is_between(3, 6) & pin_nearby, "[SECRET]"),
        (handle & ~wordy & asked("username"), "[USERNAME]"),
        (long & asked("number"), "[NUMBER]"),
        (long & ~capitals & (asked("password") | asked("birth")), "[SECRET]"),
        (numeric & ((digits >= 5) | ((digits == 4) & _MATCH.str.contains("[ -]"))), "[NUMBER]"),
        (numeric | wordy | (size < 6), None),
        (capitals & ~_MATCH.str.contains("[^AEIOUY]{5}|Q[^U]|[JZ][^AEIOUYZ]"), None),
        (handle, "[USERNAME]"),
        (pl.lit(True), "[NUMBER]"),
    )
    return matches.select(placeholder).to_series()
