"""The multilingual embedding model, made for ONNX Runtime from its makers' weights."""

import json
import logging
from pathlib import Path
from typing import Any

from jarvis.install import hub

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def fetch(workshop: Path) -> list[Path]:
    from onnxruntime.quantization import quantize_dynamic

    hub.download(NAME, ("config.json", "tokenizer.json", "model.safetensors"), workshop)
    _write_graph(workshop, whole := workshop / "whole.onnx")
    # Seven bits, since AVX2 saturates at eight.
    logging.disable(logging.WARNING)  # It advises steps that this graph does not need.
    try:
        quantize_dynamic(whole, workshop / "model.onnx", per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
    return [workshop / "tokenizer.json", workshop / "model.onnx"]


def _write_graph(folder: Path, path: Path) -> None:
    """A BERT encoder for one sentence, which has no padding to mask."""
    import numpy as np
    import onnx
    from safetensors.numpy import load_file

    config, weights = json.loads((folder / "config.json").read_text()), load_file(folder / "model.safetensors")
    heads, width = config["num_attention_heads"], config["hidden_size"]
    constants = {"zero": [0], "by_head": [1, -1, heads, width // heads], "whole": [1, -1, width]}
    tensors = {name: np.array(value, np.int64) for name, value in constants.items()}
    tensors["scale"] = np.array((width // heads) ** -0.5, np.float32)
    nodes: list[onnx.NodeProto] = []

    def node(kind: str, *inputs: str, **attributes: Any) -> str:
        tensors.update({name: weights[name] for name in inputs if name in weights and name not in tensors})
        nodes.append(onnx.helper.make_node(kind, inputs, [f"n{len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def dense(given: str, name: str) -> str:
        tensors[f"{name}.weight"] = weights[f"{name}.weight"].T
        return node("Add", node("MatMul", given, f"{name}.weight"), f"{name}.bias")

    def normed(given: str, name: str) -> str:
        parameters = (f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias")
        return node("LayerNormalization", given, *parameters, epsilon=config["layer_norm_eps"])

    def by_head(given: str, name: str, order: list[int]) -> str:
        return node("Transpose", node("Reshape", dense(given, name), "by_head"), perm=order)

    words = node("Gather", "embeddings.word_embeddings.weight", "input_ids")
    places = node("Slice", "embeddings.position_embeddings.weight", "zero", node("Shape", "attention_mask", start=1))
    kinds = node("Gather", "embeddings.token_type_embeddings.weight", "token_type_ids")
    state = normed(node("Sum", words, places, kinds), "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        query, value = (by_head(state, f"{layer}.attention.self.{name}", [0, 2, 1, 3]) for name in ("query", "value"))
        scores = node("MatMul", query, by_head(state, f"{layer}.attention.self.key", [0, 2, 3, 1]))
        mixed = node("MatMul", node("Softmax", node("Mul", scores, "scale")), value)
        joined = node("Reshape", node("Transpose", mixed, perm=[0, 2, 1, 3]), "whole")
        state = normed(
            node("Add", state, dense(joined, f"{layer}.attention.output.dense")), f"{layer}.attention.output"
        )
        inner = node("Gelu", dense(state, f"{layer}.intermediate.dense"))
        state = normed(node("Add", state, dense(inner, f"{layer}.output.dense")), f"{layer}.output")
    inputs = [
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.INT64, [1, "tokens"])
        for name in ("input_ids", "attention_mask", "token_type_ids")
    ]
    output = onnx.helper.make_tensor_value_info(state, onnx.TensorProto.FLOAT, [1, "tokens", width])
    stored = [onnx.numpy_helper.from_array(tensor, name) for name, tensor in tensors.items()]
    graph = onnx.helper.make_graph(nodes, "sentence", inputs, [output], stored)
    onnx.save(onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 20)], ir_version=9), path)
