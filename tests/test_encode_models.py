import json
import os
import random
import subprocess
import sys
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import onnx
import pytest
from safetensors.numpy import load_file, save_file
from tiny_encoders import CASES, REFERENCE, TEXTS, write_model

from callsift import CallsiftError
from callsift.encode import encoder_name, open_encoder, weights
from callsift.encode.converted import converted_model

EXPECTED = {name: np.array(rows) for name, rows in json.loads(REFERENCE.read_text()).items()}


@pytest.fixture(autouse=True)
def converted(tmp_path, monkeypatch):
    """The folder of converted models. No vector is cached, as a file stands in the cache's way."""
    (tmp_path / "no-cache").touch()
    monkeypatch.setenv("CALLSIFT_CACHE", str(tmp_path / "no-cache"))
    monkeypatch.setenv("CALLSIFT_MODELS", str(tmp_path / "converted"))
    return tmp_path / "converted"


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model", **CASES["dense"])


def agrees(encoder, case="dense"):
    return (encoder.encode(TEXTS) * EXPECTED[case]).sum(axis=1).min() > 0.995


@pytest.mark.parametrize("case", CASES)
def test_vectors_are_those_of_sentence_transformers(tmp_path, monkeypatch, case):
    monkeypatch.setattr(weights, "_ROWS", 50)
    folder = write_model(tmp_path / "model", **CASES[case])
    assert open_encoder(f"{folder}:float").encode(TEXTS) == pytest.approx(EXPECTED[case], abs=4e-4)
    assert agrees(open_encoder(folder), case)


@pytest.mark.parametrize("precision", ["", ":float"])
@pytest.mark.parametrize("case", ["mpnet", "many layers", "every pooling"])
def test_a_vector_ignores_its_batch(tmp_path, case, precision):
    chance = random.Random(0)
    texts = ["".join(chance.choices("abcXYZ", k=chance.choice([1, 5, 6]))) for _ in range(150)]
    encoder = open_encoder(f"{write_model(tmp_path / 'model', **CASES[case])}{precision}")
    together = encoder.encode(texts)
    assert [encoder.encode([text])[0].tolist() for text in texts[:30]] == together[:30].tolist()


@pytest.mark.parametrize(("kind", "stated", "room"), [("bert", 12, 6), ("mpnet", 512, 192)])
def test_a_long_text_fills_windows_of_the_models_length(tmp_path, kind, stated, room):
    own, prompt = {"max_seq_length": stated}, CASES["prompt"]["whole"]
    encoder = open_encoder(write_model(tmp_path / "model", kind, own=own, whole=prompt))
    first, second = "a " * room, "Z " * room
    whole, swapped, start = encoder.encode([first + second, second + first, first])
    assert whole.tolist() == swapped.tolist()
    assert whole @ start < 0.999


def test_bfloat16_and_older_names_are_read(model):
    stored = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): array
        for name, array in load_file(model / "model.safetensors").items()
    }
    halved = {name: array.astype(ml_dtypes.bfloat16) for name, array in stored.items()}
    save_file(halved, model / "model.safetensors")
    assert agrees(open_encoder(model))


def test_int8_sums_fit_processors_without_vnni(model, converted):
    open_encoder(model).encode(TEXTS)
    (path,) = converted.glob("*/model.onnx")
    arrays = map(onnx.numpy_helper.to_array, onnx.load(path).graph.initializer)
    largest = max(int(np.abs(array).max()) for array in arrays if array.dtype == np.int8)
    assert 2 * 255 * largest < 2**15


def test_a_model_is_converted_once_and_again_if_it_changes_or_is_damaged(model, converted):
    stages = []
    for _ in range(2):
        assert agrees(open_encoder(model, stages.append))
    assert stages == ["Converting the encoder, once"]
    (arrays,) = converted.glob("*/model.arrays")
    arrays.write_bytes(arrays.read_bytes()[:100])
    assert agrees(open_encoder(model))
    assert agrees(open_encoder(write_model(model, "mpnet")), "mpnet")


def test_of_two_conversions_at_once_the_first_to_finish_stays(converted):
    def slower(draft):
        (draft / "slower").touch()
        assert converted_model("key", lambda other: (other / "faster").touch(), os.listdir)

    assert converted_model("key", slower, os.listdir) == ["faster"]
    assert list(converted.iterdir()) == [converted / "key"]


def test_a_converted_model_needs_neither_onnx_nor_torch(model):
    open_encoder(model).encode(TEXTS)
    code = f"from callsift.encode import *; open_encoder({str(model)!r}).encode(['a']); import sys"
    code += "; sys.exit(bool({'onnx', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_unwritable_folder_for_models_is_explained(model, converted):
    converted.touch()
    with pytest.raises(CallsiftError, match="CALLSIFT_MODELS"):
        open_encoder(model).encode(TEXTS)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "needs model.safetensors"),
        ("model.safetensors", "version https://git-lfs", "damaged"),
        ("config.json", None, "needs config.json"),
        ("config.json", '{"model_type": "t5"}', "a t5 network"),
        ("config.json", '{"model_type": "bert", "hidden_act": "silu"}', "does not run"),
        ("config.json", "[1]", "damaged"),
        ("modules.json", "{", "damaged"),
        ("1_Pooling/config.json", None, "needs 1_Pooling/config.json"),
        ("1_Pooling/config.json", '{"pooling_mode": "median"}', r"pooling \(median\)"),
        ("2_Tanh/model.safetensors", None, "needs 2_Tanh/model.safetensors"),
        ("2_Tanh/config.json", '{"activation_function": "torch.nn.Mish"}', "Mish"),
        ("sentence_bert_config.json", '{"max_seq_length": 2}', "damaged"),
    ],
)
def test_an_unusable_model_is_explained(model, converted, file, content, message):
    (model / file).unlink() if content is None else (model / file).write_text(content)
    with pytest.raises(CallsiftError, match=message):
        open_encoder(model).encode(TEXTS)
    assert not list(converted.glob("*"))


@pytest.fixture
def hub(model, monkeypatch):
    """Serves `model`, and records which files are on disk and how often it was asked."""
    state = SimpleNamespace(on_disk=set(), visits=0)

    def info(_):
        state.visits += 1
        files = [path.relative_to(model).as_posix() for path in model.rglob("*.*")]
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in files])

    def download(_, file):
        state.on_disk.add(file)
        return str(model / file)

    monkeypatch.setattr("huggingface_hub.model_info", info)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr(
        "callsift.encode.model_files.downloaded",
        lambda _, file: model / file if file in state.on_disk else None,
    )
    return state


@pytest.mark.parametrize("case", ["dense", "bert"])
def test_weights_that_another_program_fetched_are_completed_once(model, hub, case):
    hub.on_disk |= {"config.json", "tokenizer.json", "model.safetensors"}
    if case == "bert":
        (model / "modules.json").unlink()
    for _ in range(2):
        assert agrees(open_encoder("owner/tiny"), case)
    assert hub.visits == 1


def test_asking_for_float_first_does_not_hide_an_int8_export(model, hub):
    (model / "model.safetensors").rename(model / "model.onnx")
    (model / "model_quantized.onnx").touch()
    open_encoder("owner/tiny:float")
    assert {"model.onnx", "model_quantized.onnx"} <= hub.on_disk


def test_a_name_keeps_the_precision_and_hides_the_path(model):
    assert [encoder_name(model), encoder_name(f"{model}:float")] == ["model", "model:float"]
