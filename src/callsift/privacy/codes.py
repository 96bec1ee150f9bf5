"""Numbers and codes, typed or spoken. Their shape and their context say which kind each is."""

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
_MONTH = r"(?i-u:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
_DATE = (
    r"(?:19|20)[0-9]{2}[-/.][01]?[0-9][-/.][0-3]?[0-9](?:T[0-9:.]+Z?)?"
    r"|[0-3]?[0-9][-/.][0-3]?[0-9][-/.](?:19|20)?[0-9]{2}"
    rf"|(?:[0-3]?[0-9](?:st|nd|rd|th)?[ -]?(?:of )?{_MONTH}|{_MONTH} [0-3]?[0-9](?:st|nd|rd|th)?)"
    r"[, -]*(?:19|20)[0-9]{2}"
)
_QUANTITY = r"[0-9]{1,2}:[0-9]{2}[A-Za-z]*|[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+[.,][0-9]{1,2}"
_IBAN = r"(?i-u:[a-z]{2}[0-9]{2} [a-z0-9]{4})(?: [0-9]{4}){2,6}(?: [0-9]{1,3})?"
_CARD = r"[0-9]{4}(?:[ -][0-9]{4}){3}|[0-9]{4}[ -][0-9]{6}[ -][0-9]{4,5}"
_PHONE = (
    r"\+[0-9]{1,3}(?:[ .-]?\(?[0-9]{1,4}\)?){2,5}[0-9]"
    r"|(?:1[ .-])?(?:\([0-9]{2,5}\)[ -]?|[0-9]{3}[ .-])[0-9]{3,4}[ .-]?[0-9]{4}"
    r"|0[0-9](?:[ .-][0-9]{2}){4}|0[0-9]{2,4}[ /-][0-9]{3,8}(?:[ -][0-9]{2,4}){0,2}"
)
_GROUPS = r"[0-9]{3,}(?: [0-9]{3,})+"
_TOKEN = (
    r"(?:[A-Z]+-)*[A-Za-z_]*(?:[a-z]\.[a-z]+)?[0-9][A-Za-z0-9_]*(?:-[A-Za-z]*[0-9][A-Za-z0-9]*)*"
)
_CANDIDATE = (
    rf"{_SPOKEN}|{EDGE}(?:{_IBAN}|{_CARD}|{_DATE}){EDGE}|(?:{_PHONE}){EDGE}"
    rf"|{EDGE}(?:{_QUANTITY}|{_GROUPS}|{_TOKEN}|[A-Z]{{6,}}){EDGE}"
)
_WORTH_A_LOOK = (
    r"[0-9]{3}|[A-Za-z_][0-9]|[0-9][A-Za-z]{3}|[0-9][A-Z]|[A-Z]{6}|[0-9]{2}(?:[ ./-][0-9]{2}){2}"
    rf"|{_SPOKEN}"
)

_UNIT = (
    r"dollars?|bucks|usd|euros?|eur|pounds?|gbp|yen|rupees?|kr|credits?|points?|miles|km|kwh"
    r"|[kmgt]b(?:ps)?|[mg]hz|mah|[ap]\.?m|hours?|hrs?|min(?:ute)?s?|days?|weeks?|months?|years?"
    r"|nights?|people|stars?|st|nd|rd|th"
)
_LINK = r"(?: (?:number|code|no\.?|is|was|it['’]?s|be|to|as|ist|es|est|either|now|on file))*[\s:=#\"'-]*"

_MATCH, _BEFORE, _AFTER = pl.col("match"), pl.col("before"), pl.col("after")


def mask_codes(turns: pl.DataFrame, ordinary: list[str]) -> pl.DataFrame:
    turns = edit(turns, TEXT.str.contains(_PASSWORD_GIVEN), _passwords)
    return edit(
        turns,
        TEXT.str.contains(_WORTH_A_LOOK),
        lambda found: fill(cut(found, _CANDIDATE), _placeholder(ordinary)),
    )


# A word with a digit or a symbol inside it, which no sentence would hold.
_ODD_WORD = r"""[^\s\[]*(?:[0-9][^\s\[]*[A-Za-z]|[A-Za-z][0-9]|[A-Za-z0-9][!@#$%^&*_+][A-Za-z0-9])(?:\S*[^\s.,?"')])?"""
_PASSWORD_GIVEN = rf"((?i:{requests.PASSWORD}){EDGE}{_LINK}){_ODD_WORD}"


def _passwords(turns: pl.DataFrame) -> pl.Series:
    return turns["text"].str.replace_all(_PASSWORD_GIVEN, "${1}[SECRET]")


def _is(pattern: str) -> pl.Expr:
    return _MATCH.str.contains(f"^(?:{pattern})$")


def _after_label(label: str) -> pl.Expr:
    return _BEFORE.str.contains(f"(?i){EDGE}(?:{label}){_LINK}$")


def _placeholder(ordinary: list[str]) -> pl.Expr:
    length = _MATCH.str.len_bytes()
    spoken = _is(_SPOKEN)
    numeric = spoken | _is(r"[0-9 ().+/-]+")
    digits = _MATCH.str.count_matches("[0-9]|(?i-u:[a-z]+)")
    capitals = _is("[A-Z]+")
    # "iphone12" and "2nights" are a word and a count that lost their space.
    stem = _MATCH.str.replace(r"^[0-9]{1,2}|-?[0-9]{1,2}$", "").str.to_lowercase()
    wordy = stem.is_in(ordinary)
    shouted = capitals & (_BEFORE.str.contains("[A-Z]{3} $") | _AFTER.str.contains("^ [A-Z]{2}"))
    amount = (
        _is(f"{_QUANTITY}|[0-9]+(?i-u:{_UNIT})|[0-9]{{1,3}}-[0-9]{{1,3}}")
        | _BEFORE.str.contains(r"[$€£¥₹] ?$")
        | (numeric & (length < 8) & _AFTER.str.contains(rf"^ ?(?:[€£%]|(?i-u:(?:{_UNIT})\b))"))
    )
    short_secret = numeric & digits.is_between(3, 8)
    four_or_more = pl.when(numeric).then(digits >= 4).otherwise(length >= 5)
    date = _is(_DATE)
    sentence = _BEFORE.str.to_lowercase()
    year = _is("(?:19|20)[0-9]{2}") & _BEFORE.str.contains(r"(?:in|since|of|from|until) $")
    return first_match(
        (date & (asked("birth") | _after_label(f"(?:{requests.BIRTH})(?: on)?")), "[SECRET]"),
        (date | amount | year | (length < 3) | (capitals & (wordy | shouted)), None),
        (_after_label(f"{requests.PIN}|{requests.PASSWORD}") & ~capitals, "[SECRET]"),
        (_after_label(requests.USERNAME), "[USERNAME]"),
        (_after_label(requests.POSTCODE), "[POSTCODE]"),
        (_is(_CARD) | (numeric & digits.is_between(15, 16)), "[CARD]"),
        (_after_label(f"{requests.NUMBER}|id") | _BEFORE.str.ends_with("#"), "[NUMBER]"),
        (_after_label("ending(?: in| with)?|ends (?:in|with)|digits(?: are)?"), "[CARD]"),
        (four_or_more & ~capitals & _after_label("order|account|acct"), "[NUMBER]"),
        (_is(_PHONE) | _is("0[0-9]{10}"), "[PHONE]"),
        (
            numeric & (digits >= 7) & sentence.str.contains(r"phone|mobile|cell|call|reach"),
            "[PHONE]",
        ),
        (numeric & (digits == 5) & asked("postcode"), "[POSTCODE]"),
        (short_secret & (asked("pin") | sentence.str.contains(f"{EDGE}pin{EDGE}")), "[SECRET]"),
        (short_secret & (digits == 4) & _after_label("^ or") & (digits.shift() == 4), "[SECRET]"),
        (four_or_more & _is("[a-z_.]{2,}[0-9]+") & asked("username"), "[USERNAME]"),
        (four_or_more & asked("number"), "[NUMBER]"),
        (four_or_more & ~capitals & asked("password"), "[SECRET]"),
        (numeric & ((digits >= 5) | spoken), "[NUMBER]"),
        (capitals & ~_MATCH.str.contains("[^AEIOUY]{5}|Q[^U]|[JXZ][^AEIOUY]"), None),
        (~numeric & (length >= 6) & ~wordy & _is("[a-z_.]{4,}[0-9]+"), "[USERNAME]"),
        (~numeric & (length >= 6) & ~wordy, "[NUMBER]"),
    )
