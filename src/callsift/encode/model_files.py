"""Finding a model's files, in a folder or on the Hugging Face hub."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress

Locate = Callable[[str], Path | None]
Source = Literal["folder", "earlier download", "hub"]
_Model = TypeVar("_Model")


class MissingFileError(CallsiftError):
    """The model lacks a file, which a download may still bring."""


def find_model(
    name: str, read: Callable[[Locate, Source], _Model], progress: Progress, noun: str, advice: str
) -> _Model:
    """Goes online only for a name of the form `owner/model` whose files `read` misses here."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return read(lambda file: path if (path := folder / file).is_file() else None, "folder")
    if name.count("/") != 1 or not name[0].isalnum() or folder.parent.exists():
        raise CallsiftError(
            f"The {noun} {name} is not a folder. Name a Hugging Face model as owner/model, "
            f"{advice}."
        )
    try:
        with suppress(MissingFileError):
            return read(partial(downloaded, name), "earlier download")
        from huggingface_hub import hf_hub_download, model_info

        progress(f"Downloading {name} from Hugging Face, once")
        # Asking only for files that exist suits mirrors, which can report a missing one as a fault.
        listed = {file.rfilename for file in model_info(name).siblings or ()}
        return read(
            lambda file: Path(hf_hub_download(name, file)) if file in listed else None, "hub"
        )
    except CallsiftError:
        raise
    except Exception as error:  # The hub client passes on its HTTP library's many kinds.
        raise CallsiftError(
            f"Cannot download the {noun} {name} ({type(error).__name__}), and no folder has that "
            f"name. Check the name and the connection, {advice}."
        ) from error


def downloaded(name: str, file: str) -> Path | None:
    """By the documented layout of the hub's cache. Its own look-up imports an HTTP client."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    main = folder / "refs" / "main"
    path = folder / "snapshots" / (main.read_text() if main.is_file() else "main") / file
    return path if path.is_file() else None
