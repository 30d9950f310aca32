"""Running an ONNX graph on the device that was asked for."""

import contextlib
import ctypes
import io
import sys
from functools import cache

import numpy as np
import onnxruntime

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
        self.provider: str = self._session.get_providers()[0]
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


def _session(onnx: bytes, providers: list[object]) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = FATAL_ONLY
    # The caller's thread does the work: a pool would spin, and take cores from the collector.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(onnx, options, providers=providers, enable_fallback=False)
    except Exception as error:
        raise HeedlabError(f"ONNX Runtime cannot load the model: {error}") from error


def _on_cuda(onnx: bytes) -> onnxruntime.InferenceSession:
    if obstacle := _cuda_obstacle():
        raise HeedlabError(obstacle)
    # TF32 would round away the agreement that the export was checked for.
    session = _session(onnx, [(CUDA, {"use_tf32": "0"}), CPU])
    # ONNX Runtime lists CUDA wherever it was built with it, and drops it with only a log line.
    if session.get_providers()[0] != CUDA:
        raise HeedlabError(
            "ONNX Runtime could not load the CUDA and cuDNN libraries; "
            f"`{install_command('onnxruntime-gpu[cuda,cudnn]')}` adds them."
        )
    return session


@cache
def _cuda_obstacle() -> str:
    """Why CUDA cannot be used, if it plainly cannot. Otherwise loads the libraries that pip installed."""
    if CUDA not in onnxruntime.get_available_providers():
        return "this build of ONNX Runtime has no CUDA provider."
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "no NVIDIA driver is installed."
    if driver.cuInit(0):
        return "the NVIDIA driver found no GPU."
    with contextlib.redirect_stdout(io.StringIO()):  # it prints what it misses; the session tells us again
        onnxruntime.preload_dlls()
    return ""
