"""Sentences as unit vectors. Needs the `semantic` extra."""

from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

_MOST_TOKENS = 128


class Encoder:
    def __init__(self, tokenizer: Path, model: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = (
            1  # It works in the background, and must not take every core.
        )
        self._model = onnxruntime.InferenceSession(
            model, options, providers=["CPUExecutionProvider"]
        )

    def cosines(self, query: str, vectors: list[bytes]) -> list[float]:
        target = np.frombuffer(self.encode(query), np.float32)
        matrix = np.frombuffer(b"".join(vectors), np.float32).reshape(len(vectors), len(target))
        return list(map(float, np.einsum("ij,j->i", matrix, target)))

    def encode(self, text: str) -> bytes:
        """One at a time: a quantised model gives a text another vector in other company."""
        ids = np.array(
            [self._tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64
        )
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._model.run(None, inputs)[0][0].mean(axis=0)
        return bytes((mean / np.linalg.norm(mean)).astype(np.float32).tobytes())
