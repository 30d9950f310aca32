"""torchvision's networks with their ImageNet weights, from a model hub or a file. Imported only by a fit."""

from pathlib import Path

import torch
from torch import nn
from torchvision import models

from core.attention.models.settings import weights_file
from core.base.errors import HeedlabError

_TORCHVISION = {"alexnet": "alexnet", "squeezenet": "squeezenet1_1", "resnet50": "resnet50", "vgg19": "vgg19"}
# timm republishes torchvision's weights for these two. The others come from torchvision's own address.
HUGGING_FACE = {"resnet50": "timm/resnet50.tv_in1k", "vgg19": "timm/vgg19.tv_in1k"}
_TIMM_LAYERS = {"pre_logits.fc1": "classifier.0", "pre_logits.fc2": "classifier.3", "head.fc": "classifier.6"}


def backbone(name: str, weights: str) -> nn.Module:
    """A torchvision network with `imagenet` or `random` weights, or those in a file. Nothing falls back."""
    if weights == "random":
        return models.get_model(_TORCHVISION[name])
    file = weights_file(weights)
    state = _read(file) if file else _download(name)
    with torch.device("meta"):  # spares drawing millions of random weights only to replace them
        network = models.get_model(_TORCHVISION[name])
    given = {_renamed(key): values for key, values in state.items()}
    fitted = {}
    for key, wanted in network.state_dict().items():
        # Old files do not count batches, which nothing here reads.
        values = torch.tensor(0) if key.endswith("num_batches_tracked") else given.get(key)
        if not isinstance(values, torch.Tensor) or values.numel() != wanted.numel():
            raise HeedlabError(
                f"The weights in {weights} are not those of torchvision's {_TORCHVISION[name]}: "
                f"`{key}` is missing or has another size."
            )
        fitted[key] = values.reshape(wanted.shape).to(wanted.dtype, copy=True)
    network.load_state_dict(fitted, assign=True)
    return network


def _renamed(key: object) -> str:
    """The name that torchvision has for a tensor which timm or a multi-GPU training saved."""
    layer, _, part = str(key).removeprefix("module.").rpartition(".")
    return f"{_TIMM_LAYERS.get(layer, layer)}.{part}"


def _download(name: str) -> dict:
    published = models.get_model_weights(_TORCHVISION[name])["IMAGENET1K_V1"]
    try:
        if name not in HUGGING_FACE:
            return published.get_state_dict(progress=False, check_hash=True, weights_only=True)
        from huggingface_hub import hf_hub_download

        path = hf_hub_download(HUGGING_FACE[name], "model.safetensors")
    except Exception as error:  # each client has errors of its own, and all of them mean the same here
        source = f"{HUGGING_FACE[name]} on Hugging Face" if name in HUGGING_FACE else published.url
        raise HeedlabError(
            f"Could not get the ImageNet weights of {name} from {source} ({type(error).__name__}). "
            f"Download {published.url} yourself and give its path as the setting `weights`, "
            "or set `weights` to `random` to train without pretraining."
        ) from error
    return _read(Path(path))


def _read(path: Path) -> dict:
    """Read a file of weights with torch's restricted reader, which refuses a file that holds code."""
    from safetensors.torch import load_file

    try:
        with path.open("rb") as file:
            is_safetensors = file.read(9)[8:] == b"{"  # such a file has 8 bytes of length, and then JSON
        state = load_file(path) if is_safetensors else torch.load(path, "cpu", weights_only=True)
        return dict(state.get("state_dict", state))
    except Exception as error:
        raise HeedlabError(
            f"{path} cannot be read as weights. Give a .safetensors file, or a .pth file of tensors alone."
        ) from error
