"""Other scripts' digits and punctuation, as the rules know them."""

import re

# Marks of direction and other unseen characters, which can stand inside a number.
UNSEEN = r"[\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
_ZEROS = (0x660, 0x6F0, 0x966, 0x9E6, 0xE50)  # Arabic, Persian, Devanagari, Bengali, Thai
_ALIKE = {
    " ": "\xa0\u2009\u202f\u3000",
    ".": "\u066b",
    "\n": "\u3002\uff61\u0964\u06d4",  # full stops that no address or password has in it
    ",": "\u3001\u060c\u066c",
    "?": "\u061f",
    "-": "\u05be\u2010\u2011\u2015\u2212",
}
_PLAIN = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width forms
_PLAIN |= {chr(zero + digit): str(digit) for zero in _ZEROS for digit in range(10)}
_PLAIN |= {sign: plain for plain, signs in _ALIKE.items() for sign in signs}
_SIGN = re.compile(f"[{''.join(_PLAIN)}]")


def plain_signs(text: str) -> str:
    """One character for each, so that places in the text stay as they are."""
    if text.isascii():
        return text
    plain = _SIGN.sub(lambda sign: _PLAIN[sign[0]], text)
    return re.sub(r"(\d)\u30fc(\d)", r"\1-\2", plain) if "\u30fc" in plain else plain
