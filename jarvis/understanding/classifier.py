"""A logistic regression from a sentence to the meanings of a language, trained on their examples."""

import hashlib
import io
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jarvis.core import files
from jarvis.core.home import Home
from jarvis.core.models import embedding_folder
from jarvis.memory import embedding
from jarvis.understanding.grammar import Grammar, Rule

STEPS = 200
RATE = 30.0
MOMENTUM = 0.9
WEIGHT_DECAY = 2e-5
KEPT_SECONDS = 86_400
"""Another language, or another Jarvis, may share the folder of models."""
WORD_WEIGHT = 0.2
"""Beside an embedding of length 1, which alone can hardly tell "too loud" from "too quiet"."""

Floats = NDArray[np.float32]
Examples = tuple[tuple[str, ...], ...]

_training = threading.Lock()


@dataclass(frozen=True)
class Features:
    """A sentence as its embedding, and then which of the examples' words it has."""

    model: embedding.MiniLM
    columns: Mapping[str, int]

    def of(self, sentence: str) -> Floats:
        meaning = np.frombuffer(self.model.embed(sentence), np.int8).astype(np.float32) / embedding.LENGTH
        words = np.zeros(len(self.columns), np.float32)
        words[[self.columns[word] for word in sentence.split() if word in self.columns]] = WORD_WEIGHT
        return np.concatenate([meaning, words])


@dataclass(frozen=True)
class Classifier:
    features: Features
    rules: tuple[Rule, ...]
    weights: Floats

    def chances(self, sentence: str) -> dict[Rule, float]:
        return dict(zip(self.rules, map(float, _softmax(self.features.of(sentence) @ self.weights)), strict=True))


def preload(home: Home, grammar: Grammar) -> None:
    """All but the training, which would hold up every fork."""
    if _taught(grammar):
        embedding.load(home, grammar.language)


def load(home: Home, grammar: Grammar) -> Classifier | None:
    """None without the embedding model. Training takes some seconds, so its result is kept beside that model."""
    if not (rules := _taught(grammar)) or not (model := embedding.load(home, grammar.language)):
        return None
    with _training:
        return _trained(model, embedding_folder(home, grammar.language), rules)


def _taught(grammar: Grammar) -> tuple[Rule, ...]:
    return tuple(rule for rule in grammar.rules if rule.wordings and rule.wordings.examples)


@lru_cache(maxsize=3)
def _trained(model: embedding.MiniLM, folder: Path, rules: tuple[Rule, ...]) -> Classifier:
    examples = tuple(rule.wordings.examples for rule in rules if rule.wordings)
    counts = Counter(word for sentences in examples for sentence in sentences for word in sentence.split())
    features = Features(model, {word: at for at, word in enumerate(w for w, count in counts.items() if count > 1)})
    digest = hashlib.sha256(repr((examples, STEPS, RATE, WEIGHT_DECAY, WORD_WEIGHT)).encode()).hexdigest()[:16]
    path = folder / f"classifier-{digest}.npy"
    with suppress(OSError, ValueError, EOFError):
        return Classifier(features, rules, np.load(path))
    weights, kept = _train(features, examples), io.BytesIO()
    np.save(kept, weights)
    with suppress(OSError):
        for other in folder.glob("*.npy"):
            if time.time() - other.stat().st_mtime > KEPT_SECONDS:
                other.unlink()
        files.replace(path, kept.getvalue())
    return Classifier(features, rules, weights)


def _train(features: Features, examples: Examples) -> Floats:
    vectors = np.array([features.of(sentence) for sentences in examples for sentence in sentences])
    wanted = np.repeat(np.eye(len(examples), dtype=np.float32), [*map(len, examples)], axis=0)
    weights = np.zeros((vectors.shape[1], len(examples)), np.float32)
    speed = np.zeros_like(weights)
    for _ in range(STEPS):
        slope = vectors.T @ (_softmax(vectors @ weights) - wanted) / len(vectors) + WEIGHT_DECAY * weights
        speed = MOMENTUM * speed - RATE * slope
        weights += speed
    return weights


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
