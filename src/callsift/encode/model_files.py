"""Finding a sentence encoder's files, in a folder or on the Hugging Face hub."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress

_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER, _POOLING, _MODULES = "tokenizer.json", "1_Pooling/config.json", "modules.json"

_Locate = Callable[[str], Path | None]


@dataclass(frozen=True)
class ModelFiles:
    graph: Path
    tokenizer: Path
    first_token_pooling: bool

    def fingerprint(self) -> bytes:
        """Changes whenever the vectors would."""
        digest = hashlib.sha256(bytes([self.first_token_pooling]))
        for path in (self.graph, self.tokenizer):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.digest()


def find_model(name: str, progress: Progress) -> ModelFiles:
    """Goes online only for a name of the form `owner/model` that is not on this machine yet."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        files = _gather(name, lambda file: folder / file if (folder / file).is_file() else None)
    elif name.count("/") == 1 and name[0].isalnum() and not folder.parent.exists():
        files = _from_hub(name, progress)
    else:
        raise CallsiftError(
            f"The encoder {name} is not a folder. Name a model's folder, a Hugging Face model "
            "as owner/model, or `words`."
        )
    if files is None:
        raise CallsiftError(
            f"The encoder {name} needs {_TOKENIZER} and one of {', '.join(_GRAPHS)}. "
            "Name a model that has an ONNX export, or use --encoder words."
        )
    return files


def _from_hub(name: str, progress: Progress) -> ModelFiles | None:
    from huggingface_hub import hf_hub_download, model_info, try_to_load_from_cache

    def on_disk(file: str) -> Path | None:
        path = try_to_load_from_cache(name, file)
        return Path(path) if isinstance(path, str) else None

    try:
        if files := _gather(name, on_disk):
            return files
        progress(f"Downloading {name} from Hugging Face, once")
        # Asking only for files that exist suits mirrors, which can report a missing one as a fault.
        listed = {file.rfilename for file in model_info(name).siblings or ()}
        return _gather(
            name, lambda file: Path(hf_hub_download(name, file)) if file in listed else None
        )
    except CallsiftError:
        raise
    except Exception as error:  # The hub client passes on its HTTP library's many kinds.
        raise CallsiftError(
            f"Cannot download the encoder {name} ({type(error).__name__}), and no folder has that "
            "name. Check the name and the connection, name a copy of the model with --encoder DIR, "
            "or use --encoder words."
        ) from error


def _gather(name: str, locate: _Locate) -> ModelFiles | None:
    # The graph comes last, so that having it on disk means that the download was complete.
    tokenizer, modules, pooling = map(locate, (_TOKENIZER, _MODULES, _POOLING))
    if modules and b"Dense" in modules.read_bytes():
        raise CallsiftError(
            f"The encoder {name} ends in a dense layer, which callsift does not run. "
            "Name another model."
        )
    graph = next(filter(None, map(locate, _GRAPHS)), None)
    if graph is None or tokenizer is None:
        return None
    try:
        settings = json.loads(pooling.read_bytes()) if pooling else {}
        first = settings.get("pooling_mode_cls_token") or settings.get("pooling_mode") == "cls"
    except (ValueError, AttributeError) as error:
        raise CallsiftError(f"{pooling} is damaged. Copy the model again.") from error
    return ModelFiles(graph, tokenizer, bool(first))
