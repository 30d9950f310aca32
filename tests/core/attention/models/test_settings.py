import pytest

from core.attention.models.families import MODULES, get_family, settings_for
from core.base.errors import HeedlabError

WRONG_VALUES = (-1, "many", None, float("nan"), [], {"a": 1}, 1e12)


@pytest.mark.parametrize("family", MODULES)
def test_a_wrong_value_of_any_setting_is_refused_by_name_before_any_fit(family):
    for preset, settings in get_family(family).presets.items():
        assert settings_for(family, preset) == settings
        for name in settings.keys() - {"weights"}:  # any text may name a file on another machine
            for value in WRONG_VALUES:
                with pytest.raises(HeedlabError, match=f"`{name}`"):
                    settings_for(family, preset, {name: value})
