"""AlexNet, SqueezeNet, ResNet-50 and VGG-19 over images of the path.

Mouse-representations paper, section 5.2.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from core.attention.models.family import Example, Family, Feeds, Fitted, Labelled, Run, Settings
from core.attention.models.settings import choice, flag, number, numbers
from core.attention.models.tuning import TrainingRows, tuning_pairs
from core.attention.representations.images import ENCODINGS, HEIGHT, draw_each, shrink

BOUNDS = {
    "size": (64, HEIGHT),
    "batch_size": (2, 4096),
    "finder_steps": (5, 10000),
    "epochs": (1, 10000),
    "patience": (0, 10000),
    "cycle_epochs": (0, 10000),
}


def _checked(settings: Settings) -> Settings:
    """The settings, each within its bounds. `learning_rate` is None where it is to be found."""
    find_rate = settings["learning_rate"] == "find"
    return numbers(settings, BOUNDS) | {
        "learning_rate": None if find_rate else number(settings, "learning_rate", 1e-9, 1.0),
        "encoding": choice(settings, "encoding", ENCODINGS),
        "placeholder": flag(settings, "placeholder"),
    }


def encode(examples: Sequence[Example], settings: Settings) -> Feeds:
    """Draw each slot's `image`, as uint8 [slots, size, size, 3]. With no placeholder, slots share one."""
    size, placeholder = number(settings, "size", *BOUNDS["size"]), flag(settings, "placeholder")
    images = np.empty((sum(len(example.slots) for example in examples), size, size, 3), np.uint8)
    at = 0
    for example in examples:
        slots = example.slots.tolist() if placeholder else [None]
        whole = draw_each(example.recording, str(settings["encoding"]), slots, example.polling)
        drawn = [shrink(image, size) for image in whole]
        if drawn:
            images[at : at + len(example.slots)] = drawn
        at += len(example.slots)
    return {"image": images}


def fit(name: str, train: Labelled, validation: Labelled | None, settings: Settings, run: Run) -> Fitted:
    """Replace the last layer, find a learning rate, then train every layer and stop early on the AUC."""
    from core.attention.models import loop, networks, weights

    def as_rows(part: Labelled) -> TrainingRows:
        return TrainingRows.of(encode(part.examples, settings)["image"], part.labels)

    given = _checked(settings)
    batch_size, steps, epochs = given["batch_size"], given["finder_steps"], given["epochs"]
    rate = given["learning_rate"]

    [(learn, judge)] = tuning_pairs(as_rows(train), train, validation, as_rows, 1, run.seed)
    if not given["placeholder"]:
        learn, judge = learn.merged(), judge.merged()
    with loop.seeded(run.seed, run.device):
        network = networks.Convolutional(weights.backbone(name, str(settings["weights"])), name)
        finding = 0.0 if rate else steps / (steps + epochs * len(learn) / batch_size)
        rate = rate or loop.find_learning_rate(
            network, learn, batch_size, steps, run.device, lambda share, _: run.report(finding * share, {})
        )
        plan = loop.Schedule(
            rate, batch_size, epochs, given["patience"], "validation_auc", given["cycle_epochs"]
        )
        outcome = loop.train(
            network,
            learn,
            judge,
            plan,
            run.device,
            lambda share, figures: run.report(finding + (1 - finding) * share, figures),
        )
    chosen = {"learning_rate": rate, "epoch": outcome.epoch}
    return loop.export(network, "image", learn.inputs, {**settings, "chosen": chosen})


def _family(name: str, title: str, batch_size: int) -> Family:
    preset = {
        "encoding": "trajectory",
        "placeholder": True,
        "size": 224,
        "weights": "imagenet",
        "learning_rate": "find",
        "finder_steps": 60,
        "cycle_epochs": 4,
        "batch_size": batch_size,
        "epochs": 300,
        "patience": 30,
    }
    return Family(
        title=title,
        inputs="An image of the cursor's path, with the slot as a grey box if `placeholder` is set",
        encode=encode,
        fit=partial(fit, name),
        presets={"representations": preset},
        check=_checked,
        needs_box=lambda settings: flag(settings, "placeholder"),
        needs_torch=True,
        batch=32,
    )


FAMILIES = {
    "alexnet": _family("alexnet", "AlexNet", 64),
    "squeezenet": _family("squeezenet", "SqueezeNet", 64),
    "resnet50": _family("resnet50", "ResNet-50", 32),
    "vgg19": _family("vgg19", "VGG-19", 16),
}
