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
        self._model = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])

    def encode(self, texts: list[str]) -> list[bytes]:
        # One at a time: a quantised model gives a text another vector in other company.
        return [self._vector(text) for text in texts]

    def cosines(self, query: str, vectors: list[bytes]) -> list[float]:
        target = np.frombuffer(self._vector(query), np.float32)
        matrix = np.frombuffer(b"".join(vectors), np.float32).reshape(len(vectors), len(target))
        return [float(each) for each in matrix @ target]

    def _vector(self, text: str) -> bytes:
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
