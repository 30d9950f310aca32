"""Running an ONNX graph on the device that was asked for."""

import contextlib
import io
from collections import Counter
from functools import cache

import numpy as np
import onnxruntime

from core.attention.inference.gpus import own_gpu
from core.attention.models.family import Feeds
from core.base.errors import HeedlabError
from core.base.extras import install_command

DEVICES = ("auto", "cpu", "cuda")
CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
FATAL_ONLY = 4


class Graph:
    """A loaded graph. One instance may be shared between threads."""

    def __init__(self, onnx: bytes, device: str = "auto") -> None:
        check_device(device)
        onnxruntime.disable_telemetry_events()
        onnxruntime.set_default_logger_severity(FATAL_ONLY)
        session = None
        if device != "cpu":
            try:
                session = _on_cuda(onnx)
            except HeedlabError as error:
                if device == "cuda":
                    raise HeedlabError(f"Cannot run on CUDA: {error} Use --device cpu or auto.") from error
        self._session = session or _session(onnx, [CPU])
        self._session.disable_fallback()
        self.provider = describe_placement(_nodes_by_provider(self._session))
        self._outputs = [output.name for output in self._session.get_outputs()]
        if "p_noticed" not in self._outputs:
            raise HeedlabError("This ONNX graph has no output called p_noticed.")
        self._inputs = [node.name for node in self._session.get_inputs()]

    def run(self, feeds: Feeds) -> dict[str, np.ndarray]:
        """The graph's outputs, by name."""
        try:
            outputs = self._session.run(None, {name: feeds[name] for name in self._inputs})
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise HeedlabError(f"The model's graph cannot run on what its card describes: {error}") from error
        return dict(zip(self._outputs, outputs, strict=True))


def check_device(device: str) -> None:
    if device not in DEVICES:
        raise HeedlabError(f"'{device}' is not a device. Choose from {', '.join(DEVICES)}.")


def describe_placement(nodes: dict[str, Counter[str]]) -> str:
    """Say where a graph runs, given how many nodes of each operator each provider has."""
    if len(nodes) < 2:
        return next(iter(nodes), CPU)
    on_cpu = nodes[CPU]
    total = sum(operators.total() for operators in nodes.values())
    return f"{CUDA}, with {on_cpu.total()} of {total} nodes on {CPU} ({', '.join(sorted(on_cpu))})"


def _nodes_by_provider(session: onnxruntime.InferenceSession) -> dict[str, Counter[str]]:
    """ONNX Runtime leaves on the CPU each operator that CUDA lacks, such as a forest's TreeEnsemble."""
    nodes: dict[str, Counter[str]] = {}
    for part in session.get_provider_graph_assignment_info():
        nodes.setdefault(part.ep_name, Counter()).update(node.op_type for node in part.get_nodes())
    return nodes


def _session(onnx: bytes, providers: list[object]) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = FATAL_ONLY
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    # The caller's thread does the work: a pool would spin, and take cores from the collector.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(onnx, options, providers=providers, enable_fallback=False)
    except Exception as error:
        raise HeedlabError(f"ONNX Runtime cannot load the model: {error}") from error


def _on_cuda(onnx: bytes) -> onnxruntime.InferenceSession:
    """A session on this process's card, once a trial shows that the card works. An error says why not."""
    if CUDA not in onnxruntime.get_available_providers():
        raise HeedlabError("this build of ONNX Runtime has no CUDA provider.")
    gpu = own_gpu()
    # TF32 would round away the agreement that the export was checked for.
    providers: list[object] = [(CUDA, {"device_id": gpu.index, "use_tf32": "0"}), CPU]
    _load_cuda_libraries()
    trial = _session(_trial_graph(), providers)
    # ONNX Runtime lists CUDA wherever it was built with it, and drops it with only a log line.
    if CUDA not in trial.get_providers():
        raise HeedlabError(
            "ONNX Runtime could not load the CUDA and cuDNN libraries; "
            f"`{install_command('onnxruntime-gpu[cuda,cudnn]')}` adds them."
        )
    # A build that has no code for a card loads any graph on it, and fails only when one runs.
    try:
        trial.run(None, {"x": np.ones(1, np.float32)})
    except Exception as error:
        raise HeedlabError(f"this build of ONNX Runtime fails on the {gpu.name} ({error}).") from error
    return _session(onnx, providers)


@cache
def _load_cuda_libraries() -> None:
    """Load the libraries that pip installed, which are on no search path."""
    with contextlib.redirect_stdout(io.StringIO()):  # it prints what it misses; the session tells us again
        onnxruntime.preload_dlls()


def _trial_graph() -> bytes:
    """The smallest graph that makes a card compute something."""
    from onnx import parser  # slow to import, and needed only where there is a card

    text = '<ir_version: 9, opset_import: ["": 18]> trial (float[1] x) => (float[1] y) { y = Sigmoid(x) }'
    return parser.parse_model(text).SerializeToString()
