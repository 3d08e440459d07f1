"""Cutting a Piper voice in two, so that its sound can be made a stretch at a time (see `jarvis.speech.piper`)."""

from pathlib import Path

import onnx
from google.protobuf.message import DecodeError
from onnx.utils import Extractor

from jarvis.core import models
from jarvis.speech.onnx import simplify

FIRST_VOCODER_WEIGHT = "dec.conv_pre.weight"


def cut(voice: Path) -> list[Path]:
    """Writes the halves beside the voice and returns them. A voice of another build gives none, and is used whole."""
    try:
        model = onnx.load(voice)
    except DecodeError:
        return []
    graph = model.graph
    if not (seam := next((node.input[0] for node in graph.node if FIRST_VOCODER_WEIGHT in node.input), None)):
        return []
    graph.value_info.append(onnx.helper.make_tensor_value_info(seam, onnx.TensorProto.FLOAT, [1, None, None]))
    inputs = [given.name for given in graph.input]
    planner, vocoder = models.voice_halves(voice)
    extractor = Extractor(model)
    simplify(extractor.extract_model(inputs, [seam]).SerializeToString(), planner)
    onnx.save(extractor.extract_model([seam, *{"sid"}.intersection(inputs)], [graph.output[0].name]), vocoder)
    return [planner, vocoder]
