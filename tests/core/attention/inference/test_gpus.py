"""What is decided about cards, on a mock driver. Nothing here runs on a real GPU."""

from collections import Counter
from functools import partial

import onnxruntime
import pytest

from core.attention.inference import gpus, runtime
from core.attention.inference.model import shipped_model
from core.attention.inference.runtime import CPU, CUDA, Graph, describe_placement
from core.attention.models.families import get_family
from core.attention.training.fitting import training_device
from core.base.errors import HeedlabError
from tests.core.attention.inference import mock_driver
from tests.core.attention.inference.mock_driver import HOPPER, PASCAL, TURING

needs_cuda_build = pytest.mark.skipif(
    CUDA not in onnxruntime.get_available_providers(), reason="needs the GPU build of ONNX Runtime"
)


@pytest.fixture
def machine(monkeypatch):
    yield partial(mock_driver.install, set_attribute=monkeypatch.setattr)
    gpus.usable_gpus.cache_clear()


def test_a_card_before_turing_is_passed_over(machine):
    machine([PASCAL, TURING, HOPPER])
    assert [gpu.name for gpu in gpus.usable_gpus()] == ["Tesla T4", "H100"]
    assert gpus.own_gpu().index == 1


@needs_cuda_build
@pytest.mark.parametrize(
    ("cards", "version", "cause"),
    [([PASCAL], 13_000, "GTX 1080 is too old"), ([HOPPER], 12_040, "driver is too old"), ([], 0, "no GPU")],
)
def test_auto_falls_back_and_cuda_names_the_cause(machine, cards, version, cause):
    machine(cards, version=version)
    onnx, network = shipped_model("cpu").onnx, get_family("lstm")
    assert Graph(onnx, "auto").provider == CPU
    assert training_device("auto", network) == "cpu"
    with pytest.raises(HeedlabError, match=cause):
        Graph(onnx, "cuda")
    with pytest.raises(HeedlabError, match=cause):
        training_device("cuda", network)


@needs_cuda_build
def test_a_card_that_loads_a_graph_and_cannot_run_it_is_passed_over(machine, monkeypatch):
    class NoCodeForTheCard:
        def get_providers(self):
            return [CUDA, CPU]

        def run(self, *arguments):
            raise RuntimeError("no kernel image is available for execution on the device")

    machine([HOPPER])
    real = runtime._session
    monkeypatch.setattr(runtime, "_load_cuda_libraries", lambda: None)
    monkeypatch.setattr(
        runtime, "_session", lambda onnx, on: real(onnx, on) if on == [CPU] else NoCodeForTheCard()
    )
    assert Graph(shipped_model("cpu").onnx, "auto").provider == CPU
    with pytest.raises(HeedlabError, match=r"fails on the H100 \(no kernel image"):
        Graph(shipped_model("cpu").onnx, "cuda")


def test_nodes_are_counted_where_onnx_runtime_put_them():
    session = runtime._session(runtime._trial_graph(), [CPU])
    assert runtime._nodes_by_provider(session) == {CPU: {"Sigmoid": 1}}


def test_a_graph_is_said_to_run_where_its_nodes_do():
    forest = Counter(TreeEnsembleClassifier=1)
    assert describe_placement({CPU: forest}) == CPU
    assert describe_placement({CUDA: Counter(Gemm=2)}) == CUDA
    assert describe_placement({CUDA: Counter(Gather=2), CPU: forest}) == (
        "CUDAExecutionProvider, with 1 of 3 nodes on CPUExecutionProvider (TreeEnsembleClassifier)"
    )
