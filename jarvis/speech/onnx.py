"""ONNX Runtime, set up to share a small machine."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import onnxruntime


def session(model: Path, threads: int = 1, *, is_simplified: bool = False) -> Any:
    options = onnxruntime.SessionOptions()
    if is_simplified:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # An arena never gives back its largest sentence.
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False  # With no arena, its one large block would be faulted in for every run.
    # A thread that spins as it waits takes the core from its partner, when another program has the other one.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def simplify(model: bytes, target: Path) -> None:
    """Does once what would take most of each load. The result suits any processor."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    options.log_severity_level = 3
    onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def save_mapped(model: Path, target: Path) -> None:
    """Saves the weights as this processor's kernels want them, so that a session maps them from disk."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.optimized_model_filepath = str(target)
    options.log_severity_level = 3
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", f"{target.stem}.bin")
    options.add_session_config_entry("session.save_external_prepacked_constant_initializers", "1")
    onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def package_folder(name: str) -> Path:
    """Where a package keeps its files, found without the cost of importing it."""
    spec = find_spec(name)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent
