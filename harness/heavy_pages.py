"""Pages that are hard on the tracker: a crowded shop, and a very long text."""

import random

from core.studies.stimuli import render
from core.studies.stimuli.text import TextPage

SHOP_STYLE = """<style>
body { margin: 0; font: 14px sans-serif; display: grid; grid-template-columns: 1fr 320px }
header { grid-column: span 2; position: sticky; top: 0; z-index: 5; height: 60px; background: #fff }
section { display: grid; grid-template-columns: repeat(5, 1fr); gap: 8px }
.card { position: relative; overflow: hidden; border-radius: 6px; background: #eee }
.picture { height: 90px; background: linear-gradient(teal, navy) }
.badge { position: absolute; top: 4px; left: 4px; background: gold }
[data-heed-slot] { height: 120px; background: #ddd }
</style>"""
CARD = """<div class="card"><div class="picture"></div><span class="badge">New</span>
<h3><a href="#">Kettle</a></h3><p><b>19</b> <s>25</s></p><ul><li>Steel</li><li>1.7 l</li></ul></div>"""
AD = '<div data-heed-slot="ad" style="{}"><a href="#"><b>An ad</b> <span>Buy now</span></a></div>'
# A countdown changes the page ten times a second, so the tracker can never rest on what it knew.
COUNTDOWN = "<script>setInterval(() => (countdown.innerHTML = `<b>${Date.now()}</b>`), 100)</script>"
WINDOW_WIDTHS = (700, 1100, 660, 800, 720, 1280, 680, 760, 840)  # each wraps the text anew


def crowded_shop():
    """Over 5,000 elements and 30 slots, one of them sticky, under a sticky header."""
    menu = '<a href="#">Menu</a> ' * 20
    sections = f"<section>{CARD * 16}</section>{AD.format('')}" * 29
    return f"""<!doctype html>{SHOP_STYLE}<header>{menu}<span id="countdown"></span></header>
        <main>{sections}</main><aside>{AD.format("position: sticky; top: 70px")}</aside>{COUNTDOWN}"""


def long_text(words):
    """A study's page for a text of this many made-up words."""
    rng = random.Random(0)
    made_up = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 10))) for _ in range(words)]
    body = "\n\n".join(" ".join(made_up[first : first + 150]) + "." for first in range(0, words, 150))
    return render(TextPage(name="long", title="A long text", body=body), None, lambda name: None)
