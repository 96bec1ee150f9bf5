"""Reading a model that is laid out as sentence-transformers saves it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from callsift.core import defaults
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.encode.converted import models_folder
from callsift.encode.families import FAMILIES, can_build
from callsift.encode.head import ACTIVATIONS, POOLINGS, Step, pooling_modes
from callsift.encode.model_files import Locate, MissingFileError, Source, find_model
from callsift.encode.recipe import GpuRecipe, Recipe, Settings

_WEIGHTS = "model.safetensors"
_INT8_EXPORTS = ("onnx/model_quantized.onnx", "model_quantized.onnx")
_FLOAT_EXPORTS = ("onnx/model.onnx", "model.onnx")
_USUAL_WINDOW = 128  # Sentence encoders are trained on texts of about this length.
_WEIGHTS_OF_EXPORTS = {defaults.ENCODER: "sentence-transformers/all-MiniLM-L6-v2"}


def find_recipe(name: str, int8: bool, progress: Progress) -> Recipe:
    def read(locate: Locate, source: Source) -> Recipe:
        if source == "hub" and not int8:
            # A float export alone on disk would later be taken in the int8 one's place.
            _checked(name, locate, int8=True)
        recipe = _checked(name, locate, int8)
        if source != "folder" and recipe.config and not locate("modules.json"):
            # Other programs fetch a model's weights without its pooling and dense layers. So
            # weights alone count only once the hub has said that there are no such layers.
            confirmed = models_folder() / "without-modules" / name
            if source == "hub":
                with suppress(OSError):
                    confirmed.mkdir(parents=True, exist_ok=True)
            elif not confirmed.exists():
                raise MissingFileError
        return recipe

    advice = "name a copy of the model with --encoder DIR, or use --encoder words"
    return find_model(name, read, progress, "encoder", advice)


def find_gpu_recipe(name: str, half: bool, progress: Progress) -> GpuRecipe:
    """A GPU has no use for int8. An export stays in float, as its numbers' range is unknown."""
    if weights := _WEIGHTS_OF_EXPORTS.get(name):
        recipe = replace(find_recipe(weights, False, progress), name=name, window=_USUAL_WINDOW)
    else:
        recipe = find_recipe(name, False, progress)
    return GpuRecipe(**vars(recipe), half=half and recipe.config is not None)


def _checked(name: str, locate: Locate, int8: bool) -> Recipe:
    try:
        return _read(_Files(name, locate), int8)
    except (AttributeError, KeyError, TypeError, json.JSONDecodeError, UnicodeError) as error:
        raise CallsiftError(
            f"The settings of the encoder {name} are damaged ({error!r}). Copy the model again."
        ) from error


@dataclass(frozen=True)
class _Files:
    name: str
    locate: Locate

    def first(self, folder: str, *files: str) -> Path:
        paths = [str(PurePosixPath(folder, file)) for file in files]
        if found := next(filter(None, map(self.locate, paths)), None):
            return found
        raise self.lack(" or ".join(paths))

    def settings(self, folder: str, file: str, needed: bool = False) -> Any:
        path = self.first(folder, file) if needed else self.locate(str(PurePosixPath(folder, file)))
        return json.loads(path.read_bytes()) if path else {}

    def lack(self, what: str) -> MissingFileError:
        return MissingFileError(
            f"The encoder {self.name} needs {what}. Copy the whole model, name another, "
            "or use --encoder words."
        )

    def refusal(self, what: str) -> CallsiftError:
        return CallsiftError(
            f"The encoder {self.name} has {what} that callsift does not run. Name another model "
            "or, from Python, pass the loaded SentenceTransformer as `encoder`."
        )


def _read(files: _Files, int8: bool) -> Recipe:
    listed = [
        (module["type"].rpartition(".")[2], module.get("path", ""))
        for module in files.settings("", "modules.json")
    ]
    modules = [module for module in listed if module[0] != "Dropout"]
    (first, root), (second, pooler), *rest = modules or [
        ("Transformer", ""),
        ("Pooling", "1_Pooling"),
    ]
    if (first, second) != ("Transformer", "Pooling"):
        raise files.refusal(f"first layers ({first}, {second})")
    steps = tuple(_step(files, kind, folder) for kind, folder in rest)
    pooling = files.settings(pooler, "config.json", needed=bool(listed))
    whole = files.settings("", "config_sentence_transformers.json")
    prompt = whole.get("default_prompt_name")
    own = files.settings(root, "sentence_bert_config.json")
    tokenizer = files.first(root, "tokenizer.json", "vocab.txt")
    tokenizer_config = files.settings(root, "tokenizer_config.json")
    config = files.settings(root, "config.json")

    modes = pooling_modes(pooling)
    if not set(modes) <= POOLINGS.keys():
        raise files.refusal(f"a pooling ({', '.join(modes)})")
    # The network comes last, so that having it on disk means that the download was complete.
    network = _network(files, root, config, int8)
    built = network.name == _WEIGHTS
    window = own.get("max_seq_length") or _USUAL_WINDOW
    if (listed or built) and not own.get("max_seq_length"):
        window = tokenizer_config.get("model_max_length") or 512
    family = FAMILIES.get(config.get("model_type"), FAMILIES["roberta"])
    return Recipe(
        name=files.name,
        network=network,
        config=config if built else None,
        int8=int8,
        tokenizer=tokenizer,
        tokenizer_config=tokenizer_config if listed or built or tokenizer.suffix == ".txt" else {},
        lower_case=bool(own.get("do_lower_case")),
        prompt=(whole["prompts"][prompt] or "") if prompt else "",
        window=int(min(window, config.get("max_position_embeddings", 514) - family.first_position)),
        pooling=modes,
        pool_prompt=pooling.get("include_prompt", True),
        steps=steps,
        width=whole.get("truncate_dim"),
    )


def _network(files: _Files, root: str, config: Settings, int8: bool) -> Path:
    exports = _INT8_EXPORTS * int8 + _FLOAT_EXPORTS
    if can_build(config):
        return files.first(root, _WEIGHTS, *exports)
    try:
        return files.first(root, *exports)
    except MissingFileError as error:
        if not config:
            raise files.lack(f"config.json with {_WEIGHTS}, or {' or '.join(exports)}") from error
        kind = f"no ONNX export and a {config.get('model_type')} network of a kind"
        raise MissingFileError(files.refusal(kind)) from error


def _step(files: _Files, kind: str, folder: str) -> Step:
    if kind == "Normalize":
        return Step(kind)
    if kind == "LayerNorm":
        return Step(kind, files.first(folder, _WEIGHTS))
    if kind != "Dense":
        raise files.refusal(f"a {kind} layer")
    settings = files.settings(folder, "config.json", needed=True)
    activation = settings.get("activation_function", "Tanh").rpartition(".")[2]
    if activation not in ACTIVATIONS:
        raise files.refusal(f"an activation ({activation})")
    return Step(kind, files.first(folder, _WEIGHTS), activation, bool(settings.get("use_residual")))
