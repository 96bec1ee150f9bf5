"""The GPU's code path, with the CPU provider standing in for CUDA's."""

import random
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto
from safetensors.numpy import load_file, save_file
from test_encode import direction, model_folder  # noqa: F401
from test_encode_models import EXPECTED, hub  # noqa: F401
from tiny_encoders import CASES, TEXTS, write_model

import callsift
from callsift import CallsiftError
from callsift.core import defaults
from callsift.core.encoder import on_gpu
from callsift.core.progress import quiet
from callsift.encode import LateEncoder, device, open_encoder, padded
from callsift.encode.bulk import BulkEncoder
from callsift.encode.runtime import CPU, CUDA
from callsift.encode.words import WordEncoder

FULL = "BFCArena::AllocateRawInternal Failed to allocate memory for requested buffer of size 9"


@pytest.fixture(autouse=True)
def gpu(tmp_path, monkeypatch):
    """What the stand-in does, and the shapes of the batches that it got."""
    state = SimpleNamespace(listed=True, starts=True, printed="", room=10**9, error=FULL, shapes=[])

    class Session(onnxruntime.InferenceSession):
        def __init__(self, graph, options, providers, **more):
            self.on_gpu = providers == [CUDA] and state.starts
            super().__init__(graph, options, providers=[CPU], **more)

        def get_providers(self):
            return [CUDA] * self.on_gpu + [CPU]

        def run(self, outputs, feed):
            if self.on_gpu:
                state.shapes.append(feed["input_ids"].shape)
                if feed["input_ids"].size > state.room:
                    raise RuntimeError(state.error)
            return super().run(outputs, feed)

    patch = monkeypatch.setattr
    patch(onnxruntime, "InferenceSession", Session)
    patch(onnxruntime, "get_available_providers", lambda: [CUDA] * state.listed + [CPU])
    patch(onnxruntime, "preload_dlls", lambda: print(state.printed))
    patch(padded, "BATCH_TOKENS", 512)
    monkeypatch.setenv("CALLSIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CALLSIFT_MODELS", str(tmp_path / "converted"))
    device.gpu_fault.cache_clear()
    yield state
    device.gpu_fault.cache_clear()


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model")


def drawn(count):
    chance = random.Random(0)
    return ["".join(chance.choices("abcXYZ ", k=chance.randrange(40))) for _ in range(count)]


@pytest.mark.parametrize("case", CASES)
def test_padded_vectors_are_those_of_sentence_transformers(tmp_path, case):
    folder = write_model(tmp_path / "model", **CASES[case])
    for name, error in (folder, 3e-3), (f"{folder}:float", 4e-4):
        vectors = open_encoder(name, device="cuda").encode(TEXTS)
        assert vectors == pytest.approx(EXPECTED[case], abs=error)


@pytest.mark.parametrize("case", ["mpnet", "prompt not pooled"])
def test_a_vector_ignores_its_batch_and_matches_the_cpus(tmp_path, monkeypatch, gpu, case):
    monkeypatch.setattr("callsift.encode.cache.DiskCache.get", lambda *_: {})
    folder, texts = write_model(tmp_path / "model", **CASES[case]), [*drawn(200), "a Z " * 300]
    encoder = open_encoder(folder)
    together = encoder.encode(texts)
    assert [encoder.encode([text])[0].tolist() for text in texts[:20]] == together[:20].tolist()
    assert len(set(gpu.shapes)) == len({width for _, width in gpu.shapes}) > 3
    in_float = open_encoder(f"{folder}:float", device="cpu").encode(texts)
    assert together == pytest.approx(in_float, abs=3e-3)


def test_products_are_in_half_precision_and_normalisation_in_float(model, tmp_path):
    open_encoder(model)
    (path,) = tmp_path.glob("converted/*/model.onnx")
    graph = onnx.load(path).graph
    kinds = {constant.name: constant.data_type for constant in graph.initializer}
    for operator, kind in (
        ("MatMul", TensorProto.FLOAT16),
        ("LayerNormalization", TensorProto.FLOAT),
    ):
        assert {kinds[node.input[1]] for node in graph.node if node.op_type == operator} == {kind}


def test_auto_takes_a_working_gpu_and_cpu_leaves_it(model, gpu):
    stages = []
    on_cpu = LateEncoder(model, device="cpu")
    on_cpu.encode(TEXTS)
    assert not on_gpu(on_cpu)
    assert not gpu.shapes
    assert on_gpu(LateEncoder(model, stages.append))
    assert stages[-1] == "Using the GPU"
    assert not on_gpu(open_encoder("words"))


@pytest.mark.parametrize(
    ("facts", "advice"),
    [
        ({"listed": False}, r"without CUDA.*uninstall -y onnxruntime .*gpu\[cuda,cudnn\]"),
        ({"starts": False, "printed": "Failed to load libcublas"}, r"libraries.*\[cuda,cudnn\]"),
        ({"starts": False}, "nvidia-smi"),
    ],
)
def test_without_a_gpu_auto_is_quiet_and_cuda_explains(model, gpu, capfd, facts, advice):
    vars(gpu).update(facts)
    stages = []
    assert not on_gpu(open_encoder(model, stages.append))
    assert (stages, *capfd.readouterr()) == ([], "", "")
    with pytest.raises(CallsiftError, match=advice):
        open_encoder(model, device="cuda")


@pytest.mark.parametrize(
    "call",
    [
        lambda **more: callsift.analyze("absent.csv", **more),
        lambda **more: callsift.assign("absent", "absent.csv", **more),
        lambda **more: callsift.edit("absent", "absent.yaml", **more),
        lambda **more: callsift.load("absent", **more),
        lambda **more: callsift.export("absent", "rasa", **more),
        lambda **more: callsift.grid_search("absent.csv", "absent.csv", **more),
        lambda **more: callsift.concepts("absent.csv", **more),
        lambda **more: callsift.classify("absent", "absent.csv", **more),
        callsift.demo,
    ],
)
def test_a_device_is_refused_before_anything_is_read(gpu, call):
    gpu.listed = False
    with pytest.raises(CallsiftError, match="--device cuda cannot be used"):
        call(device="cuda")
    with pytest.raises(CallsiftError, match="Use auto or cpu or cuda"):
        call(device="gpu")


def test_a_full_gpu_halves_the_batch_for_good(model, gpu):
    encoder, texts = open_encoder(model), drawn(100)
    gpu.room, gpu.shapes = 150, []
    vectors = encoder.encode(texts)
    assert [rows * width for rows, width in gpu.shapes if rows * width > 150] == [512, 256]
    in_float = open_encoder(f"{model}:float", device="cpu").encode(texts)
    assert vectors == pytest.approx(in_float, abs=3e-3)


@pytest.mark.parametrize(
    ("error", "advice"), [(FULL, "memory is full"), ("no kernel image", "no kernel image")]
)
def test_a_model_that_fails_on_the_gpu_goes_to_the_cpu_unless_cuda_is_named(
    model, gpu, error, advice
):
    gpu.room, gpu.error, stages = 0, error, []
    assert not on_gpu(open_encoder(model, stages.append))
    assert stages[-1].startswith("Using the CPU")
    with pytest.raises(CallsiftError, match=f"{advice}.*--device cpu"):
        open_encoder(model, device="cuda")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_weights_beyond_half_precision_are_explained(model):
    weights = load_file(model / "model.safetensors")
    weights["encoder.layer.0.output.dense.weight"] *= 1e7
    save_file(weights, model / "model.safetensors")
    with pytest.raises(CallsiftError, match="Add :float"):
        open_encoder(model, device="cuda")
    assert np.isfinite(open_encoder(f"{model}:float", device="cuda").encode(TEXTS)).all()


def test_each_device_and_precision_has_its_own_cache(model, tmp_path):
    for name in model, f"{model}:float":
        for where in "cpu", "cuda", "auto":
            open_encoder(name, device=where).encode(TEXTS)
    assert len(list(tmp_path.glob("cache/*.sqlite"))) == 4


def test_an_export_without_a_mask_gets_no_padding(model_folder):  # noqa: F811
    vectors = open_encoder(model_folder, device="cuda").encode(["refund late late", "parcel"])
    assert vectors[0] == direction([0, 1, 1, 1, 0, 2])
    assert vectors[1] == direction([0, 1, 1, 0, 1, 0])


def test_an_int8_export_alone_stays_on_the_cpu(model_folder):  # noqa: F811
    (model_folder / "model.onnx").rename(model_folder / "model_quantized.onnx")
    assert not on_gpu(open_encoder(model_folder))
    with pytest.raises(CallsiftError, match=r"needs .*onnx/model\.onnx"):
        open_encoder(model_folder, device="cuda")


def test_the_default_runs_from_its_weights(hub):  # noqa: F811
    vectors = open_encoder(defaults.ENCODER, device="cuda").encode(TEXTS[:3])
    assert vectors == pytest.approx(EXPECTED["bert"][:3], abs=3e-3)


def test_results_from_a_gpu_open_without_one(model, gpu, make_chats, tmp_path):
    chats = make_chats(60)
    texts = sorted({turn["text"] for chat in chats for turn in chat["turns"]})
    analysis = callsift.analyze(chats, encoder=model, device="cuda", reasons=4)
    found = callsift.concepts(texts, encoder=model, device="cuda", concepts=4)
    assert on_gpu(analysis.model.encoder)
    assert on_gpu(found.model.encoder)
    analysis.save(tmp_path / "reasons")
    found.save(tmp_path / "concepts")
    gpu.shapes = []
    again = callsift.assign(tmp_path / "reasons", chats, encoder=model, device="cpu")
    assert again.assignments.equals(analysis.assignments)
    assert callsift.assign(analysis.model, chats, device="cpu").assignments.equals(
        again.assignments
    )
    for result in found, tmp_path / "concepts":
        ids = callsift.classify(result, texts, device="cpu")["concept_id"]
        assert ids.equals(found.sentences["concept_id"])
    assert not gpu.shapes


@pytest.mark.parametrize("job", ["analyze", "concepts"])
def test_a_gpu_encodes_what_a_cpu_estimates(make_chats, monkeypatch, job):
    chats = make_chats(150)
    texts = sorted({turn["text"] for chat in chats for turn in chat["turns"]})
    monkeypatch.setattr("callsift.reasons.context.views._LESSONS", 8)
    monkeypatch.setattr("callsift.concept.embedding.thrift._ALWAYS", 1_000)
    monkeypatch.setattr("callsift.concept.embedding.fitting._SAMPLE", 100)
    encode, first_call = BulkEncoder.encode, {}

    def counted(self, given):
        first_call.setdefault(self.on_gpu, len(set(given)))
        return encode(self, given)

    monkeypatch.setattr(BulkEncoder, "encode", counted)
    for is_gpu in False, True:
        encoder = BulkEncoder(WordEncoder(), quiet, is_gpu)
        monkeypatch.setattr("callsift.encode.late.open_encoder", lambda *_, it=encoder: it)
        getattr(callsift, job)(chats if job == "analyze" else texts)
    assert first_call[True] > 2 * first_call[False]
