"""A sentence transformer on ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from callsift.core.arrays import Floats, unit
from callsift.core.errors import CallsiftError
from callsift.core.threads import in_parallel
from callsift.encode.model_files import ModelFiles

# Sentence encoders are trained on texts of about this length.
_WINDOW = 128
_TEXTS_PER_TASK = 8


class TransformerEncoder:
    """Runs one text at a time on each core, and loads the model when the first text comes.

    An int8 model scales its numbers by the whole batch, so in a batch a vector would depend on
    its neighbours. Single texts cost little more, as they need no padding.
    """

    def __init__(self, files: ModelFiles) -> None:
        self._files = files

    def encode(self, texts: Sequence[str]) -> Floats:
        tasks = [texts[at : at + _TEXTS_PER_TASK] for at in range(0, len(texts), _TEXTS_PER_TASK)]
        try:
            return unit(np.concatenate(in_parallel(self._model.encode, tasks)))
        except Exception as error:  # Both libraries raise plain exceptions.
            raise CallsiftError(
                f"Cannot run the encoder in {self._files.tokenizer.parent}: a file is damaged or "
                "belongs to another model. Copy the model again, or use --encoder words."
            ) from error

    @cached_property
    def _model(self) -> "_Model":
        return _Model(self._files)


class _Model:
    def __init__(self, files: ModelFiles) -> None:
        onnxruntime.disable_telemetry_events()  # For Windows, which ignores the variable.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            files.graph, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = [self._session.get_outputs()[0].name]
        self._first_token = files.first_token_pooling
        self._tokenizer = Tokenizer.from_file(os.fspath(files.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._room = _WINDOW - self._tokenizer.num_special_tokens_to_add(False)

    def encode(self, texts: Sequence[str]) -> Floats:
        return np.array([sum(map(self._run, self._windows(text))) for text in texts], np.float32)

    def _windows(self, text: str) -> list[Encoding]:
        whole = self._tokenizer.encode(text, add_special_tokens=False)
        whole.truncate(self._room)
        framed = self._tokenizer.post_process(whole)
        return [framed, *framed.overflowing]

    def _run(self, window: Encoding) -> Floats:
        """The window's vector times its length, so that a long text's windows weigh fairly."""
        ids = np.array([window.ids], np.int64)
        feed = {
            name: ids if name == "input_ids" else np.full_like(ids, name == "attention_mask")
            for name in self._inputs
        }
        states = np.atleast_2d(self._session.run(self._output, feed)[0][0])
        vector: Floats = states[0] if self._first_token else states.sum(axis=0) / len(states)
        return vector * ids.size
