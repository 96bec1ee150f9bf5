"""A BERT-like transformer as an ONNX graph.

In int8 each token's numbers are scaled by that token alone. ONNX Runtime's own dynamic
quantisation scales by the whole batch, which is coarser and ties a vector to its neighbours.

For a GPU, texts may be padded: attention is given their lengths, so no mask is a number that could
overflow. In half precision the sums between layers and their normalisation stay in float.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto

from callsift.core.arrays import Floats, Ints
from callsift.encode.families import FAMILIES, GELUS
from callsift.encode.graph import Graph
from callsift.encode.recipe import GpuRecipe, Recipe
from callsift.encode.weights import Weights

# Without VNNI, x86 adds pairs of byte products in 16 bits: 2 * 255 * 64 still fits.
_WEIGHT_LEVELS = 64
_LEAST_GELU = -0.17
_TINY = 1e-12
_TYPES, _DISTANCES = "embeddings.token_type_embeddings", "encoder.relative_attention_bias"


class _Rows(NamedTuple):
    """Tokens x width, ready to be multiplied. In int8: bytes, each row's scale, and the zero."""

    values: str
    scales: str = ""
    zero: int = 0


def write_network(recipe: Recipe, config: dict[str, Any], path: Path) -> None:
    lengths = "lengths" if isinstance(recipe, GpuRecipe) else ""
    with path.with_suffix(".arrays").open("wb") as arrays:
        graph = Graph(arrays)
        states = _Network(graph, recipe, config).states("input_ids", lengths)
        graph.save(path, "input_ids", lengths, states)


class _Network:
    def __init__(self, graph: Graph, recipe: Recipe, config: dict[str, Any]) -> None:
        self._graph, self._node, self._weights = graph, graph.node, Weights(recipe.network)
        self._config, self._int8 = config, recipe.int8
        self._half = isinstance(recipe, GpuRecipe) and recipe.half
        self._kind = np.float16 if self._half else np.float32  # of the products
        self._family = FAMILIES[config["model_type"]]
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))

    def states(self, ids: str, lengths: str) -> str:
        node, family, config = self._node, self._family, self._config
        sizes = node("Shape", ids)
        places = node("Range", np.array(0), node("Gather", sizes, np.array(1)), np.array(1))
        width = len(self._weights["embeddings.LayerNorm.bias"])
        by_text = node("Concat", sizes, np.array([width]), axis=0)
        by_token = np.array([-1, width])
        distances = (
            [self._distance_bias(places)] if f"{_DISTANCES}.weight" in self._weights.names else []
        )
        states = node("Reshape", self._embedded(ids, places), by_token)
        for layer in map(family.layer.format, range(config[family.layers])):
            rows = self._rows(states)
            parts = [
                node("Reshape", self._times(rows, layer + it), by_text) for it in family.attend
            ]
            bias = np.concatenate(
                [self._bias(layer + it) for it in family.attend], dtype=self._kind
            )
            extra = [lengths, *distances] if lengths or distances else []
            mixed = node("MultiHeadAttention", *parts, bias, *extra, num_heads=config[family.heads])
            rows = self._rows(node("Reshape", mixed, by_token))
            states = self._added(states, rows, layer + family.merge, layer + family.merge_norm)
            wide = self._times(self._rows(states), layer + family.widen)
            gelu = GELUS[config.get(family.activation, "gelu")]
            bias = self._bias(layer + family.widen).astype(self._kind)
            rows = self._rows(node(gelu, wide, bias), after_gelu=True)
            states = self._added(states, rows, layer + family.narrow, layer + family.narrow_norm)
        return node("Reshape", states, by_text)

    def _embedded(self, ids: str, places: str) -> str:
        node, weights = self._node, self._weights
        kind = np.float16 if self._int8 else self._kind
        pieces = weights.pieces("embeddings.word_embeddings.weight")
        words = node("Gather", self._graph.stored(piece.astype(kind) for piece in pieces), ids)
        positions = weights["embeddings.position_embeddings.weight"][self._family.first_position :]
        if f"{_TYPES}.weight" in weights.names:
            positions += weights[f"{_TYPES}.weight"][0]
        placed = node("Gather", self._graph.stored([positions]), places)
        summed = node("Add", node("Cast", words, to=TensorProto.FLOAT), placed)
        return self._normalised(summed, "embeddings.LayerNorm")

    def _distance_bias(self, places: str) -> str:
        """MPNet's term for how far apart two tokens are: 1 x heads x tokens x tokens."""
        node, most = self._node, self._config["max_position_embeddings"]
        table = self._weights[f"{_DISTANCES}.weight"][_buckets(np.arange(-most, most))].T
        ahead = node("Sub", places, node("Unsqueeze", places, np.array([1])))
        table = table.astype(self._kind)
        return node("Gather", table[None], node("Add", ahead, np.array(most)), axis=2)

    def _rows(self, values: str, after_gelu: bool = False) -> _Rows:
        if self._half:
            return _Rows(self._node("Cast", values, to=TensorProto.FLOAT16))
        if not self._int8:
            return _Rows(values)
        node = self._node
        # GELU is barely negative, so most of a byte can go to the positive side.
        zero = 16 if after_gelu else 128
        least = -_LEAST_GELU / zero if after_gelu else _TINY
        reach = node("ReduceMax", values if after_gelu else node("Abs", values), axes=[1])
        scales = node("Max", node("Div", reach, _float(255 - zero)), _float(least))
        flat = node("Reshape", scales, np.array([-1]))
        zeros = node("Expand", np.array(zero, np.uint8), node("Shape", flat))
        return _Rows(node("QuantizeLinear", values, flat, zeros, axis=0), scales, zero)

    def _times(self, rows: _Rows, name: str) -> str:
        node, matrix = self._node, self._weights[f"{name}.weight"].T
        if not self._int8:
            return node("MatMul", rows.values, self._graph.stored([matrix.astype(self._kind)]))
        scales = np.maximum(np.abs(matrix).max(axis=0) / _WEIGHT_LEVELS, _TINY)
        levels = self._graph.stored([np.rint(matrix / scales).astype(np.int8)])
        zero = np.array(rows.zero, np.uint8)
        product = node("MatMulIntegerToFloat", rows.values, levels, _float(1), scales, zero)
        return node("Mul", product, rows.scales)

    def _added(self, states: str, rows: _Rows, linear: str, norm: str) -> str:
        product = self._times(rows, linear)
        if self._half:
            product = self._node("Cast", product, to=TensorProto.FLOAT)
        product = self._node("Add", product, self._bias(linear))
        return self._normalised(self._node("Add", product, states), norm)

    def _normalised(self, values: str, name: str) -> str:
        norm = self._weights[f"{name}.weight"], self._bias(name)
        return self._node("LayerNormalization", values, *norm, epsilon=self._epsilon)

    def _bias(self, name: str) -> Floats:
        return self._weights[f"{name}.bias"]


def _buckets(ahead: Ints) -> Ints:
    """16 for each direction: one for each distance below 8, then two for each doubling."""
    apart = np.abs(ahead)
    far = 2 + np.log2(np.maximum(apart, 8) ** 2).astype(int)
    buckets: Ints = np.where(apart < 8, apart, np.minimum(far, 15)) + 16 * (ahead > 0)
    return buckets


def _float(value: float) -> Floats:
    return np.array(value, np.float32)
