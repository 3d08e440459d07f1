"""Turns NVIDIA's Parakeet checkpoint into three ONNX graphs with integer weights, with no torch.

The encoder (a FastConformer) turns a spectrogram into a vector for each 80 ms. The predictor (an LSTM) turns the tokens
so far into a vector. The joint turns the sum of the two into the odds of the next token and of how long it lasts.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors import safe_open

from jarvis.core.messages import RATE
from jarvis.speech import onnx
from jarvis.speech.transducer import FFT_SAMPLES, MOST_STEPS

LARGEST_WEIGHT = 63
"""7 bits, since AVX2's sums of products saturate at 8."""
LARGEST_INLINE_BYTES = 1024
NORM_EPSILON = 1e-5


def convert(checkpoint: Path, target: Path) -> None:
    """Reads config.json and model.safetensors from `checkpoint`."""
    shape = json.loads((checkpoint / "config.json").read_text())
    target.mkdir(exist_ok=True)
    for name, build in (("encoder", _encoder), ("predictor", _predictor), ("joint", _joint)):
        with _graph(checkpoint, target / f"{name}.onnx") as graph:
            build(graph, shape)


class _Graph:
    """Large weights go straight to a file, so that the checkpoint is never in memory whole."""

    def __init__(self, checkpoint: Path, weights_file: BinaryIO) -> None:
        self._checkpoint, self._weights_file = checkpoint, weights_file
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs: list[ValueInfoProto] = []
        self.outputs: list[ValueInfoProto] = []

    def __getitem__(self, name: str) -> Any:
        with safe_open(self._checkpoint, "numpy") as weights:
            return weights.get_tensor(name)

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, *values: str) -> None:
        self.outputs += [helper.make_tensor_value_info(value, TensorProto.FLOAT, None) for value in values]

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self._ops(kind, inputs, 1, attributes)[0]

    def split(self, value: str, parts: int, axis: int = -1) -> list[str]:
        return self._ops("Split", [value], parts, {"axis": axis, "num_outputs": parts})

    def linear(self, value: str, weight: Any, bias: Any = None) -> str:
        weight = weight.reshape(len(weight), -1)
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / LARGEST_WEIGHT
        whole = np.rint(weight / scale[:, None]).astype(np.int8).T
        rest = () if bias is None else ("", bias)
        return self.op("DynamicQuantizeMatMul", value, whole, scale, *rest, domain="com.microsoft")

    def pair(self, name: str) -> tuple[Any, Any]:
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def norm(self, value: str, name: str) -> str:
        return self.op("LayerNormalization", value, *self.pair(name), epsilon=NORM_EPSILON)

    def silu(self, value: str) -> str:
        return self.op("Mul", value, self.op("Sigmoid", value))

    def _ops(self, kind: str, inputs: Any, count: int, attributes: dict[str, Any]) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(np.asarray(each)) for each in inputs]
        outputs = [f"value{len(self.nodes)}.{number}" for number in range(count)]
        self.nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def _constant(self, array: Any) -> str:
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        tensor = numpy_helper.from_array(array, f"constant{len(self.constants)}")
        if array.nbytes > LARGEST_INLINE_BYTES:
            place = {"location": Path(self._weights_file.name).name, "offset": self._weights_file.tell()}
            self._weights_file.write(tensor.raw_data + bytes(-array.nbytes % 64))
            tensor = TensorProto(name=tensor.name, data_type=tensor.data_type, dims=tensor.dims)
            tensor.data_location = TensorProto.EXTERNAL
            for key, value in (place | {"length": array.nbytes}).items():
                tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return str(tensor.name)


@contextmanager
def _graph(checkpoint: Path, target: Path) -> Iterator[_Graph]:
    draft, weights = checkpoint / "draft.onnx", checkpoint / "draft.weights"
    with weights.open("wb") as file:
        yield (graph := _Graph(checkpoint / "model.safetensors", file))
    whole = helper.make_graph(graph.nodes, target.stem, graph.inputs, graph.outputs, graph.constants)
    versions = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    draft.write_bytes(helper.make_model(whole, opset_imports=versions, ir_version=9).SerializeToString())
    onnx.save_mapped(draft, target)


def _encoder(g: _Graph, shape: dict[str, Any]) -> None:
    sizes = shape["encoder_config"]
    x = _subsample(g, _features(g, g.input("power"), sizes["num_mel_bins"]))
    distances, by_pair = g.input("distances", TensorProto.INT64), g.input("by_pair", TensorProto.INT64)
    waves = _position_waves(sizes["hidden_size"])
    for number in range(sizes["num_hidden_layers"]):
        layer = f"encoder.layers.{number}"
        positions = g.op("Gather", waves @ g[f"{layer}.self_attn.relative_k_proj.weight"].T, distances)
        x = g.op("Add", x, _feed_forward(g, g.norm(x, f"{layer}.norm_feed_forward1"), f"{layer}.feed_forward1"))
        x = g.op("Add", x, _attend(g, g.norm(x, f"{layer}.norm_self_att"), f"{layer}.self_attn", positions, by_pair))
        x = g.op("Add", x, _convolve(g, g.norm(x, f"{layer}.norm_conv"), f"{layer}.conv"))
        x = g.op("Add", x, _feed_forward(g, g.norm(x, f"{layer}.norm_feed_forward2"), f"{layer}.feed_forward2"))
        x = g.norm(x, f"{layer}.norm_out")
    g.output(_exact_linear(g, x, "encoder_projector"))


def _exact_linear(g: _Graph, x: str, name: str) -> str:
    return g.op("Gemm", x, *g.pair(name), transB=1)


def _features(g: _Graph, power: str, bands: int) -> str:
    """Log mel bands, each brought to a mean of 0 and a variance of 1."""
    filters = FeatureExtractor.get_mel_filters(RATE, FFT_SAMPLES, bands).T
    mels = g.op("Log", g.op("Add", g.op("MatMul", power, filters), 2.0**-24))
    centred = g.op("Sub", mels, g.op("ReduceMean", mels, [0]))
    spread = g.op("Sqrt", g.op("ReduceMean", g.op("Mul", centred, centred), [0]))
    return g.op("Div", centred, g.op("Add", spread, NORM_EPSILON))


def _subsample(g: _Graph, features: str) -> str:
    name, halving = "encoder.subsampling", {"strides": [2, 2], "pads": [1] * 4}
    x = g.op("Relu", g.op("Conv", g.op("Unsqueeze", features, [0, 1]), *g.pair(f"{name}.layers.0"), **halving))
    for number in (2, 5):
        weight, bias = g.pair(f"{name}.layers.{number}")
        x = g.op("Conv", x, weight, bias, group=len(weight), **halving)
        x = g.op("Relu", g.op("Conv", x, *g.pair(f"{name}.layers.{number + 1}")))
    return _exact_linear(g, g.op("Flatten", g.op("Transpose", x, perm=[0, 2, 1, 3]), axis=2), f"{name}.linear")


def _position_waves(width: int) -> Any:
    """A row for each distance between two steps, from -MOST_STEPS up."""
    angles = np.outer(np.arange(-MOST_STEPS, MOST_STEPS), 10_000.0 ** -(np.arange(0, width, 2) / width))
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(-1, width).astype(np.float32)


def _feed_forward(g: _Graph, x: str, name: str) -> str:
    return g.linear(g.silu(g.linear(x, g[f"{name}.linear1.weight"])), g[f"{name}.linear2.weight"] / 2)


def _attend(g: _Graph, x: str, name: str, positions: str, by_pair: str) -> str:
    heads, width = g[f"{name}.bias_u"].shape

    def by_head(value: str, *order: int) -> str:
        return g.op("Transpose", g.op("Reshape", value, [-1, heads, width]), perm=order)

    query, key, value = g.split(g.linear(x, np.concatenate([g[f"{name}.{part}_proj.weight"] for part in "qkv"])), 3)
    query = by_head(query, 1, 0, 2)
    by_content = g.op("MatMul", g.op("Add", query, g[f"{name}.bias_u"][:, None]), by_head(key, 1, 2, 0))
    by_distance = g.op("MatMul", g.op("Add", query, g[f"{name}.bias_v"][:, None]), by_head(positions, 1, 2, 0))
    by_distance = g.op("GatherElements", by_distance, g.op("Expand", by_pair, [heads, 1, 1]), axis=2)
    shares = g.op("Softmax", g.op("Mul", g.op("Add", by_content, by_distance), width**-0.5))
    mixed = g.op("Transpose", g.op("MatMul", shares, by_head(value, 1, 0, 2)), perm=[1, 0, 2])
    return g.linear(g.op("Flatten", mixed), g[f"{name}.o_proj.weight"])


def _convolve(g: _Graph, x: str, name: str) -> str:
    value, gate = g.split(g.linear(x, g[f"{name}.pointwise_conv1.weight"]), 2)
    x = g.op("Unsqueeze", g.op("Transpose", g.op("Mul", value, g.op("Sigmoid", gate))), [0, 2])
    # The batch norm that follows is folded into the convolution.
    gain = g[f"{name}.norm.weight"] / np.sqrt(g[f"{name}.norm.running_var"] + NORM_EPSILON)
    weight = (g[f"{name}.depthwise_conv.weight"] * gain[:, None, None])[:, :, None]
    bias = g[f"{name}.norm.bias"] - g[f"{name}.norm.running_mean"] * gain
    x = g.op("Conv", x, weight, bias, group=len(weight), pads=[0, weight.shape[-1] // 2] * 2)
    return g.linear(g.silu(g.op("Transpose", g.op("Squeeze", x, [0, 2]))), g[f"{name}.pointwise_conv2.weight"])


def _predictor(g: _Graph, shape: dict[str, Any]) -> None:
    layers = shape["num_decoder_layers"]
    x = g.op("Gather", g["decoder.embedding.weight"], g.input("tokens", TensorProto.INT64))
    before, after = g.split(g.input("state"), 2 * layers), []
    for number in range(layers):
        hidden, cell = before[2 * number : 2 * number + 2]
        halves = (
            g.linear(value, g[f"decoder.lstm.weight_{kind}_l{number}"], g[f"decoder.lstm.bias_{kind}_l{number}"])
            for value, kind in ((x, "ih"), (hidden, "hh"))
        )
        admit, keep, new, show = g.split(g.op("Add", *halves), 4)
        kept = g.op("Mul", g.op("Sigmoid", keep), cell)
        cell = g.op("Add", kept, g.op("Mul", g.op("Sigmoid", admit), g.op("Tanh", new)))
        x = g.op("Mul", g.op("Sigmoid", show), g.op("Tanh", cell))
        after += [x, cell]
    g.output(_exact_linear(g, x, "decoder.decoder_projector"), g.op("Concat", *after, axis=-1))


def _joint(g: _Graph, shape: dict[str, Any]) -> None:
    scores = g.linear(g.op("Relu", g.input("sums")), *g.pair("joint.head"))
    tokens, durations = shape["vocab_size"], len(shape["durations"])
    parts = ([0], [tokens]), ([tokens], [tokens + durations])
    g.output(*(g.op("Softmax", g.op("Slice", scores, start, end, [1])) for start, end in parts))
