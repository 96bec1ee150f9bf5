"""Emails, handles, street addresses and postcodes: details that their shape gives away."""

# ruff: noqa: RUF001 (people type curly apostrophes)

import polars as pl

from callsift.privacy.marks import EDGE, TEXT, cut, edit, fill, first_match

EMAIL = r"[\p{Latin}0-9_][\p{Latin}0-9_.+%'-]* ?@ ?[\p{Latin}0-9-]+(?:\.[\p{Latin}0-9-]+)+"
_SPOKEN_END = r"(?:dot|[(\[]dot[)\]]) (?:com|net|org|edu|gov|co|io|de|fr|es|nl|ca|uk)"
_SPOKEN_EMAIL = (
    r"(?i-u:\b(?:(?:[a-z0-9] ){2,})?[\w.]+(?: (?:dot|underscore|dash) \w+)*"
    r"(?: (?:[0-9]+|zero|one|two|three|four|five|six|seven|eight|nine))* (?:at|[(\[]at[)\]]) "
    rf"(?:\w+(?: \w+)?(?: dot \w+)* {_SPOKEN_END}"
    r"|(?:gmail|yahoo|hotmail|outlook|icloud|aol|email)\.[a-z.]*[a-z])\b)"
)

_STREET = (
    r"street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|terrace|crescent|parkway|pkwy|highway"
    r"|hwy|plaza|broadway"
)
# These are everyday words too, so in lower case they need more evidence.
_LOOSE_STREET = r"drive|dr|way|court|ct|place|pl|close|circle|square|row|trail|gardens|grove|loop"
_HOUSE = r"[0-9]{1,6}[a-zA-Z]?(?:-[0-9]{1,4})?,? +"
_WORD = r"(?:[A-Za-zÀ-ÿ][A-Za-zÀ-ÿ'’]*\.?|[0-9]+(?:st|nd|rd|th))"
_TITLE = r"(?:[A-Z][A-Za-zÀ-ÿ'’]*\.?|[0-9]+(?:st|nd|rd|th))"
_UNIT = r"(?i-u:apt|apartment|suite|unit|flat)\.? ?#?[0-9]+[a-zA-Z]?"
_TOWN = r"(?:\.?[, ]+[A-Za-z]+){1,5}[, ]+[0-9]{5}(?:-[0-9]{4})?"
_STATE = r"(?:\.?[, ]+[A-Z][a-z]+){1,3}, ?[A-Z]{2}(?:[, ]+[0-9]{4,5})?"
_FOREIGN_STREET = r"rue|calle|avenida|rua|viale|piazza"
_COMPOUND_STREET = r"stra(?:ß|ss)e|str\.|gasse|allee|platz|weg|straat|laan|gracht|gatan|vej"
_ADDRESS = (
    rf"{EDGE}(?:(?:{_UNIT},? +)?{_HOUSE}"
    rf"(?:(?:{_WORD} +){{1,3}}(?i-u:{_STREET})|(?:{_TITLE} +){{1,3}}(?i-u:{_LOOSE_STREET})"
    rf"|{_WORD} +(?i-u:{_LOOSE_STREET})){EDGE}(?:\.?,? +{_UNIT})?(?:{_TOWN}|{_STATE})?"
    rf"|(?i-u:p\.? ?o\.? box) [0-9]+"
    rf"|{_HOUSE}(?i-u:rue|avenue|boulevard|chemin) (?:d[eu]s? |la |l')*{_WORD}(?: {_TITLE})?"
    rf"|(?i-u:{_FOREIGN_STREET})(?: {_WORD}){{1,4}},? [0-9]{{1,4}}"
    rf"|[A-Za-zÀ-ÿ-]{{3,}}(?:{_COMPOUND_STREET}) [0-9]{{1,4}}[a-z]?){EDGE}"
)
# "2 blocks down the road" and "a 10 minute drive" have an address's shape.
_NOT_ADDRESS = (
    r"(?i-u)^[0-9-]+,? +(?:[a-z]+ )?(?:(?:bed)?rooms?|with|minutes?|mins?|hours?|days?"
    r"|nights?|miles?|blocks?|stars?|people|times|am|pm|[gt]b|hard"
    r"|in|on|at|to|for|from|and|or|is|a|my|that|other|more)\b"
    r"|^[0-9]+,? +(?:[a-z]+ )*the (?:street|road|way)\b"
)
_POSTCODE = (
    r"(?i-u:\b(?:[a-z]{1,2}[0-9][a-z0-9]? ?[0-9][abd-hjlnp-uw-z]{2}"  # United Kingdom
    r"|[a-z][0-9][a-z] ?[0-9][a-z][0-9]"  # Canada
    r"|[0-9]{5}-[0-9]{4})\b)"
)


_STREET_NEARBY = (
    rf"[0-9][a-zA-Z]?,? +(?:[^ ]+ +){{0,3}}(?i-u:{_STREET}|{_LOOSE_STREET}|chemin|rue){EDGE}"
    rf"|(?:(?i-u:box)|{_COMPOUND_STREET}) [0-9]|{EDGE}(?i-u:{_FOREIGN_STREET}) "
)


def mask_emails(turns: pl.DataFrame) -> pl.DataFrame:
    hints = ["@", " dot ", "dot)", "dot]", ".co", ".net"]
    return edit(turns, TEXT.str.contains_any(hints, ascii_case_insensitive=True), _emails)


def mask_addresses(turns: pl.DataFrame) -> pl.DataFrame:
    turns = edit(
        turns, TEXT.str.contains(_STREET_NEARBY), lambda near: fill(cut(near, _ADDRESS), _addresses)
    )
    return turns.with_columns(TEXT.str.replace_all(_POSTCODE, "[POSTCODE]"))


def _emails(turns: pl.DataFrame) -> pl.Series:
    text = turns["text"].str.replace_all(f"{EMAIL}|{_SPOKEN_EMAIL}", "[EMAIL]")
    text = text.str.replace_all(r"(?-u:\b[\w.]+@[A-Za-z]\w+)", "[EMAIL]")
    return text.str.replace_all(r"(?-u:\B@[A-Za-z_][\w.]+\w)", "[USERNAME]")


def _addresses(matches: pl.DataFrame) -> pl.Series:
    is_time = pl.col("before").str.contains(r"[0-9][:.]$")
    is_address = ~(pl.col("match").str.contains(_NOT_ADDRESS) | is_time)
    return matches.select(first_match((is_address, "[ADDRESS]"))).to_series()
