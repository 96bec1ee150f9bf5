"""Whether ONNX Runtime can use an NVIDIA GPU, and what to do if not."""

import io
from contextlib import redirect_stdout, suppress
from functools import cache
from pathlib import Path

from callsift.core.errors import CallsiftError

# Both packages write the same folder, so removing only one would break the other.
_INSTALL = (
    "Run `pip uninstall -y onnxruntime onnxruntime-gpu` and then "
    '`pip install "onnxruntime-gpu[cuda,cudnn]"` (Linux or Windows)'
)


def check_device(device: str) -> None:
    """Refuses a GPU that is asked for and missing. Call it before any long work."""
    if device == "cuda" and (fault := gpu_fault()):
        raise CallsiftError(f"--device cuda cannot be used: {fault}, or use --device cpu.")


@cache
def gpu_fault() -> str | None:
    """What stands in the way, with the next step."""
    import onnxruntime
    from onnxruntime.datasets import get_example

    from callsift.encode.runtime import CUDA, new_session

    if CUDA not in onnxruntime.get_available_providers():
        return f"this ONNX Runtime is built without CUDA. {_INSTALL}"
    onnxruntime.set_default_logger_severity(4)
    # It finds the NVIDIA libraries that pip installed, and prints the names of those it misses.
    with redirect_stdout(io.StringIO()) as printed:
        onnxruntime.preload_dlls()
    with suppress(Exception):  # The runtime raises plain exceptions.
        new_session(Path(get_example("mul_1.onnx")), CUDA)
        return None
    if "Failed to load" in printed.getvalue():
        return f"NVIDIA's CUDA libraries are missing. {_INSTALL}"
    return (
        "no NVIDIA GPU answers. Check that `nvidia-smi` lists one, with free memory and a driver "
        f"for CUDA {onnxruntime.cuda_version}, and that CUDA_VISIBLE_DEVICES does not hide it"
    )
