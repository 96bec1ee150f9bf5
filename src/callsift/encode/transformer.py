"""A sentence transformer on ONNX Runtime."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from callsift.core.arrays import Floats, Ints, unit
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.core.threads import in_parallel
from callsift.encode.head import POOLINGS, load_step
from callsift.encode.padded import PaddedBatches, is_out_of_memory
from callsift.encode.recipe import GpuRecipe, Recipe
from callsift.encode.runtime import open_session
from callsift.encode.windows import Windows

_TOKENS_PER_TASK = 256  # More would push a layer's numbers out of the processor's cache.


class TransformerEncoder:
    """Loads when the first text comes."""

    def __init__(self, recipe: Recipe, progress: Progress) -> None:
        self._recipe, self._progress = recipe, progress

    def encode(self, texts: Sequence[str]) -> Floats:
        try:
            return self._model.encode(texts)
        except (CallsiftError, MemoryError):
            raise
        except Exception as error:  # The libraries raise plain exceptions.
            raise CallsiftError(
                f"Cannot run the encoder {self._recipe.name}{self._cause(error)}"
            ) from error

    def _cause(self, error: Exception) -> str:
        if not isinstance(self._recipe, GpuRecipe):
            return (
                ": a file is damaged or belongs to another model. Copy the model again, or use "
                "--encoder words."
            )
        if is_out_of_memory(error):
            return " on the GPU, whose memory is full. Free some, or use --device cpu."
        if isinstance(error, OverflowError) and self._recipe.half:
            return " in half precision. Add :float to its name, or use --device cpu."
        return f" on the GPU ({' '.join(str(error).split())[-300:]}). Use --device cpu."

    @cached_property
    def _model(self) -> "_Model":
        kind = _GpuModel if isinstance(self._recipe, GpuRecipe) else _Model
        return kind(self._recipe, self._progress)


class _Model:
    def __init__(self, recipe: Recipe, progress: Progress) -> None:
        self._recipe = recipe
        self._windows = Windows(recipe)
        self._steps = [load_step(step) for step in recipe.steps]
        self._session = open_session(recipe, progress)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = [self._session.get_outputs()[0].name]

    def encode(self, texts: Sequence[str]) -> Floats:
        owners, windows = zip(*self._windows.of(texts), strict=True)
        vectors = self._vectors(windows)
        if not np.isfinite(vectors).all():
            raise OverflowError("its vectors are not all numbers")
        sums = vectors[np.searchsorted(owners, np.arange(len(texts)))]
        for later in np.flatnonzero(np.diff(owners) == 0) + 1:
            sums[owners[later]] += vectors[later]
        return unit(sums)

    def _vectors(self, windows: Sequence[list[int]]) -> Floats:
        """Windows of equal length run together on each core."""
        by_length = defaultdict(list)
        for at, window in enumerate(windows):
            by_length[len(window)].append(at)
        tasks = [
            alike[start : start + size]
            for length, alike in sorted(by_length.items(), reverse=True)
            for size in [-(-_TOKENS_PER_TASK // length)]
            for start in range(0, len(alike), size)
        ]
        done = in_parallel(lambda task: self._run([windows[at] for at in task]), tasks)
        vectors: Floats = np.concatenate(done)[np.argsort(np.concatenate(tasks))]
        return vectors

    def _run(self, windows: list[list[int]]) -> Floats:
        ids = np.array(windows, np.int64)
        # An export may scale its numbers by the whole batch, so it gets one window at a time.
        batches = ids[:, None] if self._recipe.config is None else ids[None]
        states = [self._states(batch, np.full(len(batch), ids.shape[1])) for batch in batches]
        return self._pooled(np.concatenate(states), ids.shape[1])

    def _pooled(self, vectors: Floats, length: int) -> Floats:
        """Each window's vector times its length, so that a long text's windows weigh fairly."""
        recipe = self._recipe
        if vectors.ndim == 3:  # Some exports give the finished vector.
            skipped = 0 if recipe.pool_prompt else min(self._windows.prompt_length, length - 1)
            vectors = np.hstack(
                [POOLINGS[mode](vectors[:, skipped:], skipped) for mode in recipe.pooling]
            )
            for step in self._steps:
                vectors = step(vectors)
        return vectors[:, : recipe.width] * length

    def _states(self, ids: Ints, lengths: Ints) -> Floats:
        known = {
            "input_ids": ids,
            "lengths": lengths.astype(np.int32),
            "attention_mask": (np.arange(ids.shape[1]) < lengths[:, None]).astype(np.int64),
        }
        feed = {name: known[name] if name in known else np.zeros_like(ids) for name in self._inputs}
        states: Floats = self._session.run(self._output, feed)[0]
        return states


class _GpuModel(_Model):
    def __init__(self, recipe: Recipe, progress: Progress) -> None:
        super().__init__(recipe, progress)
        can_pad = not {"lengths", "attention_mask"}.isdisjoint(self._inputs)
        self._batches = PaddedBatches(self._states, recipe.window, can_pad)

    def _vectors(self, windows: Sequence[list[int]]) -> Floats:
        order = np.argsort([len(window) for window in windows], kind="stable")
        runs = self._batches.states([windows[at] for at in order])
        vectors: Floats = np.concatenate([self._pooled(*run) for run in runs])[np.argsort(order)]
        return vectors
