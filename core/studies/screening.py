"""The check of a newcomer's device."""

from core.studies.design import Screening


def screen_out(rules: Screening, pointer: str, width: int, height: int, ads_hidden: bool) -> str:
    """Why this device cannot take part (`pointer`, `window` or `ad_blocker`), or "" if it can."""
    is_admitted_phone = rules.phones and pointer != "mouse"
    if rules.mouse and pointer != "mouse" and not is_admitted_phone:
        return "pointer"
    if (width < rules.min_width or height < rules.min_height) and not is_admitted_phone:
        return "window"
    return "ad_blocker" if rules.ads_visible and ads_hidden else ""
