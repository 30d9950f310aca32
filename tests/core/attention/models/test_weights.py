"""Where the image networks' first weights come from. Nothing is downloaded without HEEDLAB_HUB_TESTS."""

import os

import numpy as np
import onnx
import pytest
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from torchvision import models

from core.attention.models.families import get_family, settings_for
from core.attention.models.family import Run
from core.attention.models.networks import Convolutional
from core.attention.models.weights import backbone
from core.base.errors import HeedlabError
from tests.core.attention.models import planted
from tests.core.attention.models.marks import slow


@pytest.fixture(scope="module")
def state():
    return models.squeezenet1_1().state_dict()


def same(network, state):
    return all(torch.equal(values, state[key]) for key, values in network.state_dict().items())


@pytest.mark.parametrize("save", [save_file, torch.save])
def test_weights_come_from_a_named_file(save, state, tmp_path):
    save(state, tmp_path / "my weights")
    assert same(backbone("squeezenet", str(tmp_path / "my weights")), state)


def test_imagenet_weights_come_from_torchvisions_download(state, monkeypatch):
    monkeypatch.setattr(models._api, "load_state_dict_from_url", lambda url, **_: state)
    assert same(backbone("squeezenet", "imagenet"), state)


@pytest.mark.parametrize("name", ["alexnet", "squeezenet", "resnet50", "vgg19"])
def test_a_failed_download_stops_the_fit_and_says_what_to_do(name, monkeypatch):
    def offline(*_, **__):
        raise OSError

    monkeypatch.setattr(models._api, "load_state_dict_from_url", offline)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(HeedlabError, match=rf"Could not get the ImageNet weights of {name} .* `weights`"):
        get_family(name).fit(planted.labelled(planted.recordings(10)), None, settings_for(name), Run())


def test_a_wrong_file_is_refused_with_its_cause(state, tmp_path):
    path = tmp_path / "weights.pth"
    with pytest.raises(HeedlabError, match="no file of weights"):
        backbone("squeezenet", str(path))
    torch.save(state, path)
    with pytest.raises(HeedlabError, match="not those of torchvision's resnet50"):
        backbone("resnet50", str(path))
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(HeedlabError, match="cannot be read as weights"):
        backbone("squeezenet", str(path))
    torch.save(torch.nn.Linear(1, 1), path)  # a pickled object, not tensors
    with pytest.raises(HeedlabError, match="cannot be read as weights"):
        backbone("squeezenet", str(path))


def test_a_fit_starts_from_the_given_weights_and_finds_its_rate(state, tmp_path):
    save_file(state, tmp_path / "start.safetensors")
    changes = {"weights": str(tmp_path / "start.safetensors"), "size": 64, "epochs": 1, "finder_steps": 5}
    part = planted.labelled(planted.recordings(10))
    fitted = get_family("squeezenet").fit(part, None, settings_for("squeezenet", "", changes), Run())
    assert 1e-8 <= fitted.settings["chosen"]["learning_rate"] <= 1e-3
    given = state["features.0.weight"].numpy()
    [first] = [
        each for each in onnx.load_from_string(fitted.onnx).graph.initializer if each.dims == [64, 3, 3, 3]
    ]
    assert 0 < np.abs(onnx.numpy_helper.to_array(first) - given).max() < 0.002


@pytest.mark.parametrize("side", [1, 4, 6, 9])
def test_the_exportable_pooling_is_torchs_own(side):
    with torch.device("meta"):
        alexnet = models.alexnet()
    own, maps = alexnet.avgpool, torch.rand(2, 3, side, side)
    torch.testing.assert_close(Convolutional(alexnet, "alexnet").network.avgpool(maps), own(maps))


@slow
def test_vgg_weights_load_from_timms_layout(tmp_path):
    state = models.vgg19().state_dict()
    renamed = dict(state)
    for layer, (name, shape) in {
        0: ("pre_logits.fc1", (4096, 512, 7, 7)),
        3: ("pre_logits.fc2", (4096, 4096, 1, 1)),
        6: ("head.fc", (1000, 4096)),
    }.items():
        renamed[f"{name}.weight"] = renamed.pop(f"classifier.{layer}.weight").reshape(shape)
        renamed[f"{name}.bias"] = renamed.pop(f"classifier.{layer}.bias")
    save_file(renamed, tmp_path / "model.safetensors")
    assert same(backbone("vgg19", str(tmp_path / "model.safetensors")), state)


@pytest.mark.skipif(
    not os.environ.get("HEEDLAB_HUB_TESTS"), reason="set HEEDLAB_HUB_TESTS=1 to download 100 MB"
)
def test_the_hubs_resnet_gives_what_torchvision_makes_of_the_same_file():
    direct = models.resnet50().eval()
    direct.load_state_dict(load_file(hf_hub_download("timm/resnet50.tv_in1k", "model.safetensors")))
    image = torch.rand(1, 3, 224, 224)
    torch.testing.assert_close(backbone("resnet50", "imagenet").eval()(image), direct(image))
