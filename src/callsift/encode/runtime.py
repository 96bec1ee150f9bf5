"""Loading a model into ONNX Runtime, after converting its weights if it has no export."""

from pathlib import Path

import onnxruntime

from callsift.core.progress import Progress
from callsift.encode.converted import converted_model
from callsift.encode.recipe import GpuRecipe, Recipe

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# The fused operator takes several times as long as the sum and the normalisation apart.
_SLOWER = ("SkipLayerNormFusion",)


def open_session(recipe: Recipe, progress: Progress) -> onnxruntime.InferenceSession:
    config, provider = recipe.config, CUDA if isinstance(recipe, GpuRecipe) else CPU
    if config is None:
        return new_session(recipe.network, provider)

    def write(folder: Path) -> None:
        from callsift.encode.network import write_network

        progress("Converting the encoder, once")
        write_network(recipe, config, folder / "model.onnx")

    key = recipe.fingerprint.hex()[:32]
    return converted_model(
        key, write, lambda folder: new_session(folder / "model.onnx", provider, _SLOWER)
    )


def new_session(
    graph: Path, provider: str, skipped: tuple[str, ...] = ()
) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # For Windows, which ignores the variable.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(
        graph, options, providers=[provider], disabled_optimizers=skipped, enable_fallback=False
    )
    # A provider that cannot start is replaced by the CPU's, with no error.
    if provider not in session.get_providers():
        raise RuntimeError(f"{provider} did not start")
    return session
