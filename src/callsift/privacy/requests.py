"""What the turns just before a turn asked for."""

# ruff: noqa: RUF001 (people type curly apostrophes)

import polars as pl

from callsift.privacy.marks import EDGE, TEXT

REACH = 3  # people answer in several short messages

USERNAME = r"user ?(?:name|id)|(?:login|screen) ?(?:name|id)|gamertag|benutzername|usuario"
PASSWORD = (
    r"pass ?(?:word|code|phrase)|pwd|passwort|kennwort|contraseña|mot de passe|wachtwoord|senha"
)
SECURITY = (
    r"(?:security|secret|memorable) (?:answer|question|word)|maiden name"
    r"|(?:childhood|first) (?:pet|school)|pet['’]?s name|name of (?:the|your|my) pet"
)
PIN = r"pin|cv[vc]2?|otp|(?:security|verification|access|reset|one.time) code"
BIRTH = r"date of birth|birth ?da(?:te|y)|dob|born"
POSTCODE = r"zip(?: ?code)?|post(?:al)? ?code|plz|postleitzahl|c[oó]d(?:e|igo) postal"
NUMBER = (
    r"(?:account|acct|order|customer|member(?:ship)?|policy|booking|confirmation|tracking|case"
    r"|ticket|invoice|claim|card|routing|serial|flight|ride) ?(?:numbers?|no|ids?|code)"
    r"|ref(?:erence)?|last (?:4|four)|sort code|ssn|social security"
)
_NAME = (
    r"(?:your|ur|full|first|last|family|what|which|whose|['’]s) (?:sur)?name|surname|^name"
    r"|name (?:please|and|or|on the|for the|of the (?:host|person|guest|account))|spell (?:that|it)"
    r"|who(?:m)? (?:am i|do i have|is this|is calling)"
    r"|ihr(?:en)? namen?|[st]u nombre|votre nom|[st]uo nome|seu nome|uw naam"
)
_REQUESTS = {
    "name": _NAME,
    "username": USERNAME,
    "password": PASSWORD,
    "security": SECURITY,
    "pin": PIN,
    "birth": BIRTH,
    "postcode": POSTCODE,
    "number": NUMBER,
}
_ASKING = (
    r"\?|security|please|need|provide|give|tell|enter|confirm|verify|what"
    r"|(?:can|may|could) (?:i|you)"
)


def asked(detail: str) -> pl.Expr:
    return (pl.col("asked") & (1 << list(_REQUESTS).index(detail))) != 0


def with_requests(turns: pl.DataFrame) -> pl.DataFrame:
    """Adds the column that `asked` reads: a bit for each detail that the other side asked for."""
    lower = turns["text"].str.to_lowercase()
    rows = lower.str.contains(f"{EDGE}(?:{'|'.join(_REQUESTS.values())}){EDGE}").arg_true()
    bits = pl.sum_horizontal(
        TEXT.str.contains(f"{EDGE}(?:{words}){EDGE}").cast(pl.UInt16) * (1 << bit)
        for bit, words in enumerate(_REQUESTS.values())
    )
    found = lower.gather(rows).to_frame().select(bits * TEXT.str.contains(_ASKING)).to_series()
    asks = pl.lit(pl.zeros(turns.height, pl.UInt16, eager=True).scatter(rows, found))
    owner, speaker = pl.col("conversation"), pl.col("speaker")
    # A request lapses once it is answered and the other side speaks again.
    exchange = speaker.rle_id()
    pending = pl.lit(0, pl.UInt16)
    for back in range(1, REACH + 1):
        unknown = speaker.is_null() | speaker.shift(back).is_null()
        answers = (
            pl.when(unknown).then(back < REACH).otherwise(exchange - exchange.shift(back) == 1)
        )
        pending |= (
            pl.when(answers & (owner == owner.shift(back))).then(asks.shift(back)).otherwise(0)
        )
    return turns.with_columns(asked=pending)
