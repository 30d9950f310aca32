"""Which NVIDIA cards can be used, and which of them this process takes."""

import ctypes
import sys
from dataclasses import dataclass
from functools import cache

from core.base.errors import HeedlabError

# The builds of ONNX Runtime and PyTorch on PyPI are made with CUDA 13, which begins at Turing.
OLDEST_CAPABILITY = (7, 5)
OLDEST_DRIVER_VERSION = 13_000  # of CUDA, as 1000 * major + 10 * minor
# These number the attributes of a card in cuda.h.
CAPABILITY_MAJOR, CAPABILITY_MINOR = 75, 76
NAME_BYTES, UUID_BYTES = 256, 16


@dataclass(frozen=True)
class Gpu:
    index: int  # among the cards that this process can see
    name: str
    uuid: str  # the same in every process, whichever cards each can see
    capability: tuple[int, int]


_taken: Gpu | None = None


def take_gpu(gpu: Gpu) -> None:
    """Make this the card that the process uses from now on."""
    global _taken
    _taken = gpu


def own_gpu() -> Gpu:
    """The card that this process took, or else the first usable one. With none, the error says why."""
    return _taken or usable_gpus()[0]


@cache
def usable_gpus() -> tuple[Gpu, ...]:
    """The cards that CUDA 13 supports. If there is none, this raises an error that says why."""
    driver = _load_driver()
    count, version = ctypes.c_int(), ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)) or not count.value:
        raise HeedlabError("the NVIDIA driver found no GPU.")
    gpus = [_describe(driver, index) for index in range(count.value)]
    usable = tuple(gpu for gpu in gpus if gpu.capability >= OLDEST_CAPABILITY)
    if not usable:
        raise HeedlabError(
            f"the {gpus[0].name} is too old. CUDA 13 needs a Turing card (GTX 16, RTX 20, T4) or a later one."
        )
    driver.cuDriverGetVersion(ctypes.byref(version))
    if version.value < OLDEST_DRIVER_VERSION:
        raise HeedlabError("the NVIDIA driver is too old. CUDA 13 needs release 580 or a later one.")
    return usable


def _load_driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError as error:
        raise HeedlabError("no NVIDIA driver is installed.") from error


def _describe(driver: ctypes.CDLL, index: int) -> Gpu:
    device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    name, uuid = ctypes.create_string_buffer(NAME_BYTES), ctypes.create_string_buffer(UUID_BYTES)
    driver.cuDeviceGet(ctypes.byref(device), index)
    driver.cuDeviceGetName(name, NAME_BYTES, device)
    driver.cuDeviceGetUuid(uuid, device)
    driver.cuDeviceGetAttribute(ctypes.byref(major), CAPABILITY_MAJOR, device)
    driver.cuDeviceGetAttribute(ctypes.byref(minor), CAPABILITY_MINOR, device)
    return Gpu(index, name.value.decode(), uuid.raw.hex(), (major.value, minor.value))
