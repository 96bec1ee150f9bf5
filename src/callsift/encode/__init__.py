"""Turning text into vectors."""

import os

from callsift.encode.choice import encoder_name, open_encoder
from callsift.encode.device import check_device
from callsift.encode.late import LateEncoder

__all__ = ["LateEncoder", "check_device", "encoder_name", "open_encoder"]

# Both libraries are imported later and read these then. ONNX Runtime's own call to switch its
# telemetry off comes too late: by then it has queued an event.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
