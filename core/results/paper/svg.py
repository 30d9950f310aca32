"""A chart of the results as an SVG file, for print. Its words stay text that can be edited."""

import re
import unicodedata
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

import pandas as pd
import regex

from core.results.section import Chart, Section
from core.results.words import isolated

WIDTH_PX, MARGIN_PX, LINE_PX, BAR_PX = 600, 16, 17, 16
RAIL_PX = WIDTH_PX - 2 * MARGIN_PX
NAME_LETTERS, TITLE_LETTERS = 56, 64  # in a line; a wide letter, such as a Chinese one, counts as two
INK, GREY, RAIL, BLUE, SKY, DARK_BLUE = "#1a1a1a", "#59636e", "#eef0f2", "#2b83c6", "#56b4e9", "#1766a6"
SUMMAND_COLOURS = ("#8a94a0", "#e69f00", BLUE, "#009e73", "#cc79a7")
PART_STYLES = {
    "whole": {"fill": BLUE},
    "exposure": {"fill": SKY},
    "added": {"fill": DARK_BLUE},
    "taken": {"fill": "none", "stroke": BLUE},
    **{f"summand-{place}": {"fill": colour} for place, colour in enumerate(SUMMAND_COLOURS, 1)},
}
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def chart_svg(chart: Chart, footnote: str = "") -> str:
    """Each bar has its name above it and its 95% interval below. `footnote` stands under the axis."""
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img"})
    svg.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "13", "fill": INK}
    SubElement(svg, "title").text = _NOT_IN_XML.sub(" ", chart.title)
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    y = _paragraph(svg, 8, _lines(chart.title, TITLE_LETTERS), {"font-weight": "bold", "font-size": "14"})
    if chart.parts:
        y = _key(svg, y + 10, chart.parts)
    for _, bar in chart.bars.iterrows():
        y = _bar(svg, y + 6, chart, bar)
    y = _axis(svg, y + 6, chart)
    intervals = "Thin lines are 95% intervals." if chart.bars.low.notna().any() else ""
    y = _paragraph(svg, y, _lines(f"{intervals} {footnote}", 90), {"font-size": "11", "fill": GREY})
    height = y + MARGIN_PX
    svg.attrib |= {"width": str(WIDTH_PX), "height": str(height), "viewBox": f"0 0 {WIDTH_PX} {height}"}
    return tostring(svg, encoding="unicode")


def chart_files(sections: Iterable[Section], footnote: str = "") -> dict[str, str]:
    """Every chart as SVG, by a file name that any system takes."""
    charts = [(section.name, chart) for section in sections for chart in section.charts]
    files = {}
    for number, (section, chart) in enumerate(charts, 1):
        words = re.findall("[a-z0-9]+", f"{section} {chart.title}".lower())
        files[f"chart-{number:02d}-{'-'.join(words)[:60]}.svg"] = chart_svg(chart, footnote)
    return files


def _bar(svg: Element, y: int, chart: Chart, bar: pd.Series) -> int:
    """Draw one bar from the height `y` down, and return the height at which it ends. So do the others."""

    def span(start: float, end: float) -> dict[str, str]:
        left, right = (MARGIN_PX + RAIL_PX * min(value / chart.end, 1) for value in (start, end))
        return {"x": f"{left:.1f}", "width": f"{right - left:.1f}", "y": str(y + 5), "height": str(BAR_PX)}

    y = _paragraph(svg, y, _lines(str(bar.group), NAME_LETTERS - len(bar.note) // 2), {})
    SubElement(svg[-1], "tspan", {"dx": "8", "font-size": "11", "fill": GREY}).text = bar.note
    _text(svg, WIDTH_PX - MARGIN_PX, y, chart.write(bar.rate), {"text-anchor": "end", "font-weight": "bold"})
    SubElement(svg, "rect", span(0, chart.end), fill=RAIL)
    for part, (start, end) in chart.spans(bar).items():
        SubElement(svg, "rect", span(start, end) | PART_STYLES[part])
    y += 5 + BAR_PX + 6
    if pd.notna(bar.low):
        box = span(bar.low, bar.high)
        tip = "m0 -3v6" if bar.high <= chart.end else "m-5 -3l5 3l-5 3"  # an arrow, if it runs off the axis
        path = f"M{box['x']} {y - 3}v6m0 -3h{box['width']}{tip}"
        SubElement(svg, "path", d=path, stroke=INK, fill="none")
    return y + 3


def _key(svg: Element, y: int, parts: dict[str, str]) -> int:
    for number, (part, name) in enumerate(parts.items()):
        x = MARGIN_PX + number * RAIL_PX // len(parts)
        SubElement(svg, "rect", {"x": str(x), "y": str(y), "width": "10", "height": "10"} | PART_STYLES[part])
        _text(svg, x + 15, y + 9, name, {"font-size": "11"})
    return y + 12


def _axis(svg: Element, y: int, chart: Chart) -> int:
    SubElement(svg, "path", d=f"M{MARGIN_PX} {y}h{RAIL_PX}", stroke=GREY)
    for share, anchor in ((0, "start"), (0.5, "middle"), (1, "end")):
        x = MARGIN_PX + round(RAIL_PX * share)
        SubElement(svg, "path", d=f"M{x} {y}v4", stroke=GREY)
        _text(svg, x, y + LINE_PX, chart.write(share * chart.end), {"text-anchor": anchor, "font-size": "12"})
    _text(svg, WIDTH_PX // 2, y + 2 * LINE_PX, chart.axis, {"text-anchor": "middle", "font-size": "12"})
    return y + 2 * LINE_PX + 4


def _paragraph(svg: Element, y: int, lines: list[str], style: dict[str, str]) -> int:
    for line in lines:
        y += LINE_PX
        _text(svg, MARGIN_PX, y, line, style)
    return y


def _text(svg: Element, x: int, y: int, words: str, style: dict[str, str]) -> None:
    SubElement(svg, "text", {"x": str(x), "y": str(y)} | style).text = isolated(words)


def _lines(text: str, letters: int) -> list[str]:
    """The text in lines of about so many letters, broken at spaces where it has any."""
    lines = [""]
    for word in _NOT_IN_XML.sub(" ", text).split():
        pieces = [word] if _width(word) <= letters else regex.findall(r"\X", word)
        for piece in pieces:
            if _width(lines[-1] + piece) > letters:
                lines.append("")
            lines[-1] += piece
        lines[-1] += " "
    return [line.strip() for line in lines]


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
