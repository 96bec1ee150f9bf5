"""From a path to UTF-8."""

import gzip
import zlib
from pathlib import Path

from callsift.core.errors import CallsiftError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def contents(path: Path) -> bytes:
    try:
        if path.expanduser().is_dir():
            raise CallsiftError(f"{path} is a folder. Name the files in it, as in {path / '*.csv'}")
        data = path.expanduser().read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise CallsiftError(f"{path} is cut off or damaged. Copy or export it again.") from None
    except (OSError, ValueError, RuntimeError) as error:
        # A string that is too long for a path may well be a transcript.
        shown = path if len(str(path)) <= 255 else "the input"
        cause = getattr(error, "strerror", None) or "not a valid path"
        raise CallsiftError(f"Cannot open {shown}: {cause}. Check the path.") from None


def as_utf8(name: str, data: bytes) -> tuple[bytes, list[str]]:
    """The text, and a note if its encoding could be mistaken."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is not None and (match.encoding != "utf_8" or match.bom):
        data = str(match).encode()
    if match is None or data[:200].count(0) > 1:
        raise CallsiftError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252, nor Excel or Parquet. "
            "Save it as CSV in UTF-8."
        )
    note = f"{name}: read as Windows-1252. If letters look wrong, save it as UTF-8."
    return data, [note] if match.encoding == "cp1252" else []
