"""A task's spotlight: its preset, what differs from that, and a page to try it on."""

import streamlit as st

from core.base.errors import HeedlabError
from core.recordings.spotlight import PRESETS
from core.studies.design_data import data_of
from core.studies.spotlight import LIMITS, PRESET_CHOICES, SpotlightSetting, describe, instructions
from core.studies.stimuli import render
from core.studies.veil import veil_settings
from dashboard.views.builder import viewer
from dashboard.views.builder.draft import identity, without_notes
from dashboard.views.builder.fields import Fields
from dashboard.widgets import plain

NUMBERS = {
    "size": ("Width (px)", "Of the part that is fully sharp."),
    "height": ("Height (px)", "Left empty, it keeps the preset's shape."),
    "softness": ("Softness (px)", "The width of the rim over which sharp turns into blurred."),
    "blur": ("Blur (px)", "The standard deviation of the blur. Check below that no text can be read."),
    "fade": ("Fade (%)", "How far the blurred part is also faded towards white."),
}
HELP = (
    "Blurs the page except where the participant points, clicks or taps, and so measures what they chose to "
    "see. That can tell two creatives apart. These pages get no estimate from the cursor."
)


def show(fields: Fields) -> None:
    """`fields` are the task's."""
    task = fields.part

    def begin_with_preset(_: str) -> None:
        preset = task["_preset"]
        task["spotlight"] = (
            data_of(SpotlightSetting(preset=preset), defaults=True) if preset in PRESETS else None
        )

    task["_preset"] = task["spotlight"]["preset"] if task["spotlight"] else "none"
    fields.choice("_preset", "Spotlight", PRESET_CHOICES, help=HELP, width=360, then=begin_with_preset)
    if not task["spotlight"]:
        return
    try:
        setting = SpotlightSetting(**without_notes(task["spotlight"]))
    except ValueError:  # the draft says what is wrong
        setting = SpotlightSetting(preset=task["_preset"])
    usual = PRESETS[setting.preset]
    defaults = vars(usual) | {"size": usual.width, "height": setting.resolved().height}
    with st.container(horizontal=True):
        for name, (label, meaning) in NUMBERS.items():
            least, most = LIMITS[name]
            limits = {"min_value": float(least), "max_value": float(most)}
            Fields(fields.draft, task["spotlight"]).number(
                name, label, help=meaning, placeholder=f"{defaults[name]:g}", width=130, **limits
            )
    _preview(fields, setting)


def _preview(fields: Fields, setting: SpotlightSetting) -> None:
    design, spotlight = fields.draft.design, setting.resolved()
    st.caption(plain(f"Participants are told: “{instructions(spotlight, design.words)}”"))
    pages = [page for page in design.stimuli if page.name in (fields.part["stimuli"] or [page.name])]
    if not pages:
        return
    try:
        html = render(pages[0], design.all_variants()[0], fields.draft.read_file, design.words)
    except HeedlabError as error:
        st.warning(plain(str(error)))
        return
    viewer.show(html, f"spotlight-{identity(fields.part)}", veil=veil_settings(spotlight))
    st.caption(f"Try it above. For your methods: {plain(describe(setting))}")
