import numpy as np
import pytest

from core.base.errors import HeedlabError
from core.recordings.eye_trackers.layouts import read_exports

FIXATIONS = [[1000, 300, 200, 250], [1300, 640, 410, 180]]
PRO_LAB = """\
Recording timestamp{time}\tRecording name\tEvent\tEvent value\tEye movement type\t{duration}\t\
Eye movement type index\tFixation point X{px}\tFixation point Y{px}\t\
Mouse position X{px}\tMouse position Y{px}
990{zeros}\tA\t\t\tSaccade\t30\t1\t\t\t50\t60
1000{zeros}\tA\t\t\tFixation\t250\t1\t300\t200\t\t
1100{zeros}\tA\tMouseEvent\tDown, Left\tFixation\t250\t1\t300\t200\t\t
1180{zeros}\tA\tMouseEvent\tUp, Left\tFixation\t250\t1\t300\t200\t\t
1300{zeros}\tA\t\t\tFixation\t180\t2\t640\t410\t\t
1000{zeros}\tB\t\t\tFixation\t200\t1\t10\t20\t\t
1250{zeros}\tB\t\t\tFixation\t200\t2\t30\t20\t\t
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "gaze.csv").write_text(text, "utf-8")
        return read_exports([tmp_path / "gaze.csv"])

    return read_text


def test_gazepoints_two_real_files_give_the_same_fixations(shared):
    names = ("gazepoint_all_gaze.csv", "gazepoint_fixations.csv")
    every_sample, only_fixations = read_exports([shared / "eye-trackers" / name for name in names])
    assert every_sample.fixations == pytest.approx(only_fixations.fixations)
    assert len(every_sample.fixations) == 48 and not every_sample.in_pixels
    assert every_sample.fixations[1] == pytest.approx([345.05, 0.34911, 0.4141, 344.89])
    assert every_sample.presses == pytest.approx(np.array([[18991.79, 0.59609, 0.0918]]))
    assert len(every_sample.cursor) == 1165


def test_tobii_studios_real_files_are_read_as_a_pair(shared):
    files = sorted((shared / "eye-trackers").glob("tobii_studio_*.tsv"))
    (export,) = read_exports(files)
    assert export.fixations[0].tolist() == [154, 550, 453, 550]
    assert len(export.presses) == 151 and export.presses[0].tolist() == [8643, 569, 443]
    with pytest.raises(HeedlabError, match="one file of fixations and its file of events"):
        read_exports(files[:1])


@pytest.mark.parametrize(
    "version",
    [
        {"time": "", "zeros": "", "px": "", "duration": "Gaze event duration"},
        {"time": "", "zeros": "000", "px": "", "duration": "Eye movement event duration"},
        {"time": " [μs]", "zeros": "000", "px": " [DACS px]", "duration": "Gaze event duration [ms]"},
    ],
)
def test_pro_labs_versions_and_units_read_alike(read, version):
    first, second = read(PRO_LAB.format(**version))
    assert first.fixations.tolist() == FIXATIONS and len(second.fixations) == 2
    assert first.presses.tolist() == [[1100, 50, 60]]
    assert first.cursor[-1].tolist() == [1300, 50, 60] and not len(second.cursor)


@pytest.mark.parametrize(
    "text",
    [
        "start_ms,x,y,duration_ms\n1000,300,200,250\n1300,640,410,180\n",
        "Session 4\n\nStart (s);X;Y;End (s)\n1,30;640;410;1,48\n\n1,00;300;200;1,25\n",
        "timestamp,FPOGX,FPOGY,FPOGD\n1000,300,200,250\n1300,640,410,180\n1300,640,410,180\n",
    ],
)
def test_a_plain_table_may_be_written_in_many_ways(read, text):
    assert read(text)[0].fixations == pytest.approx(np.array(FIXATIONS))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("name,age\nAnn,30\n", "neither an export with fixations from Gazepoint"),
        ("start_ms,x,y,duration_ms\n", "no fixations in gaze.csv"),
        ("start_ms,x,y\n1,2,3\n", "line 2: the fixation has no duration"),
        ("start,x,y,duration\n1.0,300,200,0.25\n", "lasts 0.25 ms"),
        ("start,x,y,duration\n1.0,300,200,250\n1.3,340,200,250\n1.6,380,200,250\n", "overlap"),
        ("start,x,y,duration\n0,300,200,250\n9e9,300,200,250\n", "over 12 hours"),
        ("start,x,y,end\n500,300,200,250\n", "ends before it starts"),
        ("Recording timestamp\tEye movement type\n1\tFixation\n", "no column 'eye movement type index'"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(HeedlabError, match=cause):
        read(text)
