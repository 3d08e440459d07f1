"""The meaning of a sentence as a vector, from a MiniLM model on ONNX Runtime."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jarvis.core import soul
from jarvis.core.home import Home
from jarvis.core.models import embedding_folder
from jarvis.memory.index import stamp

MOST_TOKENS = 128
LENGTH = 3 * 127
"""Of every vector. No part of a unit vector from this model comes near a third, so each fits a signed byte."""

log = logging.getLogger(__name__)


class MiniLM:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        import tokenizers

        self.name = folder.name
        options = onnxruntime.SessionOptions()
        options.enable_cpu_mem_arena = False
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)

    def embed(self, text: str) -> bytes:
        """A vector of signed bytes."""
        # One at a time: the model is quantized by batch, so neighbours would change a sentence's vector.
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return bytes(np.rint(mean / np.linalg.norm(mean) * LENGTH).clip(-127, 127).astype(np.int8))


def load(home: Home, language: str = "en") -> MiniLM | None:
    """None without a usable model. One that is installed later is found at the next call."""
    folder = embedding_folder(home, language)
    stamps = stamp(folder / "model.onnx"), stamp(folder / "tokenizer.json")
    return None if "missing" in stamps else _load(folder, stamps)


def for_recall(home: Home) -> MiniLM | None:
    """Facts are kept in any of the household's languages."""
    other = next((language for language in soul.load(home).languages if language != "en"), None)
    return (load(home, other) if other else None) or load(home)


@lru_cache(maxsize=2)
def _load(folder: Path, stamps: tuple[str, str]) -> MiniLM | None:
    try:
        return MiniLM(folder)
    except Exception as error:  # Both libraries raise plain Exception for a damaged file.
        log.warning("Recall uses keywords only: delete %s and run `jarvis setup` (%s).", folder, error)
        return None


class Space:
    """Vectors by number, ready to be searched.

    One person's facts all sound alike ("My ... is ..."), which drowns a faint link such as family to sister. So what
    they have in common, their mean, is taken out first. The mean of only a few says little, and is shrunk.
    """

    def __init__(self, rows: Sequence[tuple[int, bytes]]) -> None:
        self._numbers = [number for number, _ in rows]
        self._matrix = np.frombuffer(b"".join([vector for _, vector in rows]), np.int8).reshape(len(rows), -1)
        self._mean = self._matrix.sum(axis=0, dtype=np.int32).astype(np.float32) / (len(rows) + 20)
        # |v - mean| multiplied out, so that the matrix is never copied as floats.
        self._lengths = np.sqrt(np.maximum(LENGTH**2 - 2 * self._dot(self._mean) + self._mean @ self._mean, 1))

    def nearest(self, query: bytes, limit: int) -> dict[int, float]:
        """The closest, each with its cosine."""
        wanted = np.frombuffer(query, np.int8) - self._mean
        cosines = (self._dot(wanted) - self._mean @ wanted) / (self._lengths * np.linalg.norm(wanted))
        return {self._numbers[place]: float(cosines[place]) for place in np.argsort(-cosines)[:limit]}

    def _dot(self, vector: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.einsum("ij,j->i", self._matrix, vector, dtype=np.float32))
