"""Writing an ONNX graph, with its large arrays in a file beside it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_FUSED = "com.microsoft"
_ALIGNMENT = 65_536  # At such offsets every system can map an array instead of reading it.


class Graph:
    def __init__(self, arrays: BinaryIO) -> None:
        self._arrays = arrays
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Adds an operator and names its output. An array among the inputs becomes a constant."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"{operator}{len(self._nodes)}"
        domain = "" if onnx.defs.has(operator) else _FUSED
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def stored(self, pieces: Iterable[NDArray[Any]]) -> str:
        """A constant in the file of arrays, given as runs of its rows."""
        start = self._arrays.seek(-self._arrays.tell() % _ALIGNMENT, 1)
        rows = 0
        for piece in pieces:
            self._arrays.write(piece.tobytes())
            rows += len(piece)
        tensor = TensorProto(
            name=f"constant{len(self._constants)}",
            data_type=helper.np_dtype_to_tensor_dtype(piece.dtype),
            dims=[rows, *piece.shape[1:]],
            data_location=TensorProto.EXTERNAL,
        )
        size = self._arrays.tell() - start
        place = {"location": Path(self._arrays.name).name, "offset": start, "length": size}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return tensor.name

    def save(self, path: Path, ids: str, lengths: str, states: str) -> None:
        """`lengths` is empty for a graph that takes no padding."""
        inputs = [helper.make_tensor_value_info(ids, TensorProto.INT64, ["texts", "tokens"])]
        if lengths:
            inputs.append(helper.make_tensor_value_info(lengths, TensorProto.INT32, ["texts"]))
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            inputs,
            [helper.make_tensor_value_info(states, TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        path.write_bytes(model.SerializeToString())

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(array), name))
        return name
