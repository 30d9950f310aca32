"""The mark of tests that train for minutes, and so run only when asked for."""

import os

import pytest

slow = pytest.mark.skipif(not os.environ.get("HEEDLAB_SLOW_TESTS"), reason="set HEEDLAB_SLOW_TESTS=1")
