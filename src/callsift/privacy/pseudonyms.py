"""Stand-ins that keep people apart. Their key stays on the machine and never enters a result."""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs

KEY_VARIABLE = "CALLSIFT_PSEUDONYM_KEY"
PSEUDONYM = re.compile(r"(?:agent|customer|contact)-[a-p]{10}")
# Letters alone, so that neither a spreadsheet nor a later run takes one for a number.
_LETTERS = str.maketrans("0123456789", "ghijklmnop")
_PROCESS_KEY = secrets.token_hex(32)


def key_text() -> str:
    """What `KEY_VARIABLE` must hold on another machine to give the same pseudonyms."""
    return os.environ.get(KEY_VARIABLE) or _stored_key()


def secret_key() -> bytes:
    return hashlib.blake2b(key_text().encode()).digest()


def pseudonym(kind: str, value: str, key: bytes) -> str:
    """Case and spacing make no difference, and a pseudonym stays as it is."""
    plain = " ".join(value.casefold().split())
    if PSEUDONYM.fullmatch(plain):
        return plain
    digest = hashlib.blake2b(plain.encode(), key=key, digest_size=5)
    return f"{kind}-{digest.hexdigest().translate(_LETTERS)}"


def _stored_key() -> str:
    """Made on first use. Where nothing can be stored, the key lasts as long as the process."""
    path = Path(platformdirs.user_config_dir("callsift"), "pseudonym.key")
    with suppress(OSError):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(_PROCESS_KEY)
    with suppress(OSError):
        return path.read_text() or _PROCESS_KEY
    return _PROCESS_KEY
