"""Cutting a Piper voice in two, so that its sound can be made a stretch at a time (see `jarvis.speech.piper`)."""

import tempfile
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError
from onnx.utils import Extractor

from jarvis.core import models
from jarvis.speech.onnx import simplify

FIRST_VOCODER_WEIGHT = "dec.conv_pre.weight"
DURATIONS = "frames_of_each_phoneme"


def cut(voice: Path) -> list[Path]:
    """Writes the halves beside the voice and returns them. A voice of another build gives none, and is used whole."""
    try:
        model = onnx.load(voice)
    except DecodeError:
        return []
    graph = model.graph
    seam = next((node.input[0] for node in graph.node if FIRST_VOCODER_WEIGHT in node.input), None)
    rounding = next((node for node in graph.node if node.op_type == "Ceil"), None)
    if not (seam and rounding):
        return []
    graph.node.append(onnx.helper.make_node("Identity", rounding.output, [DURATIONS]))
    for name in (seam, DURATIONS):
        graph.value_info.append(onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, None, None]))
    inputs = [given.name for given in graph.input]
    planner, vocoder = models.voice_halves(voice)
    extractor = Extractor(model)
    simplify(extractor.extract_model(inputs, [seam, DURATIONS]).SerializeToString(), planner)
    onnx.save(extractor.extract_model([seam, *{"sid"}.intersection(inputs)], [graph.output[0].name]), vocoder)
    return [planner, vocoder]


def renew(voice: Path) -> None:
    """Cuts it again if its planner does not say where the words end, as those of the first release don't."""
    planner, _ = models.voice_halves(voice)
    if planner.is_file() and DURATIONS.encode() not in planner.read_bytes():
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=voice.parent) as workshop:
            (link := Path(workshop, voice.name)).symlink_to(voice.resolve())
            for half in cut(link):
                half.replace(voice.with_name(half.name))
