"""Made-up logs in the formats that Heedlab imports."""

import json
import math

import numpy as np

from core.recordings.packing import pack

BOX = (130, 100, 740, 300)
START = 1_500_000_000_000
HEADER = "cursor timestamp xpos ypos event xpath attrs extras"
XML = "<data>\n <screen>1280x1024</screen>\n <window>1600x900</window>\n <document>1580x2000</document>\n"


def path_of(seed, moves=20):
    return np.random.default_rng(seed).integers(0, 900, (moves, 2)).tolist()


def distances(x, y, box=BOX):
    left, top, right, bottom = box
    corners = {"topRight": (right, top), "topLeft": (left, top)}
    corners |= {"bottomRight": (right, bottom), "bottomLeft": (left, bottom)}
    far = {name: round(math.dist((x, y), corner)) for name, corner in corners.items()}
    return json.dumps(far, separators=(",", ":"))


def evtrack_text(path, box=BOX):
    rows = [f"0 {START} 0 0 load / {{}} {{}}"]
    for step, (x, y) in enumerate(path, 1):
        rows.append(f"0 {START + 150 * step} {x} {y} mousemove /html {{}} {distances(x, y, box)}")
    return "\n".join([HEADER, *rows, ""])


def write_log(folder, name, text=None, task="search"):
    folder.mkdir(parents=True, exist_ok=True)
    text = evtrack_text(path_of(list(name.encode()))) if text is None else text
    (folder / f"{name}.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    (folder / f"{name}.xml").write_text(f"{XML} <task>{task}</task>\n</data>\n")
    return folder / f"{name}.csv"


def write_logs(folder, count=3):
    for number in range(1, count + 1):
        write_log(folder, f"{number:03}")
    return folder


def write_adserp(folder):
    """One trial. A screenshot pixel is 1.25 CSS pixels."""
    box = {"location": {"x": 100, "y": 200}, "size": {"width": 400, "height": 80}}
    files = {
        "mouse-movement-data/p1-t1.csv": "timestamp,xpos,ypos,event,xpath\n5000,0,0,load,/\n"
        "5100,200,300.0,mouseover,//*[@id='tads']\n5100,200,300.0,mousemove,//*[@id='tads']\n"
        "5200,210,300,mouseout,/html\n5900,0,120.5,scroll,/\n7000,220,310,click,//a\n",
        "fixation-data/p1-t1.csv": "timestamp,FPOGX,FPOGY,FPOGD\n5200,120,240,600\n",
        "ad-boundary-data/p1-t1.json": json.dumps({"native_ad": [box], "dd_top": []}),
        "trial-metadata/p1-t1.xml": f"{XML}</data>",
        "participants.csv": "participant_id,gender,age,pref_website,online_shopping_freq\n"
        "p1,Female,40,Monthly,Shop\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def facts(recordings):
    """All that recordings hold, in a form that compares."""
    return [
        (
            r.name,
            r.participant,
            r.stimulus,
            r.condition,
            r.labels.get("reported", {}),
            r.answers,
            r.traits,
            pack(r),
        )
        for r in recordings
    ]
