"""A stand-in for NVIDIA's driver, since the tests' machines have no card."""

from core.attention.inference import gpus

PASCAL, TURING, HOPPER = ("GTX 1080", 6, 1), ("Tesla T4", 7, 5), ("H100", 9, 0)


class Driver:
    """Answers the calls of cuda.h that Heedlab makes. Each returns 0 for success."""

    def __init__(self, cards, version=13_000):
        self.cards, self.version = cards, version

    def cuInit(self, flags):
        return 0 if self.cards else 100

    def cuDeviceGetCount(self, count):
        count._obj.value = len(self.cards)

    def cuDriverGetVersion(self, version):
        version._obj.value = self.version

    def cuDeviceGet(self, device, index):
        device._obj.value = index

    def cuDeviceGetName(self, name, length, device):
        name.value = self.cards[device.value][0].encode()

    def cuDeviceGetUuid(self, uuid, device):
        uuid.raw = bytes([device.value]) * 16

    def cuDeviceGetAttribute(self, value, attribute, device):
        _, major, minor = self.cards[device.value]
        value._obj.value = {75: major, 76: minor}[attribute]


def install(cards, set_attribute=setattr, **options):
    set_attribute(gpus, "_load_driver", lambda: Driver(cards, **options))
    gpus.usable_gpus.cache_clear()
