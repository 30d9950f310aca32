import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base import tables
from core.base.errors import HeedlabError
from core.base.tables import Column, read_table, to_csv

COLUMNS = [Column("bidder", ("shop name",)), Column("bid", number=True), Column("note", required=False)]


def read(data):
    return read_table(data if isinstance(data, bytes) else data.encode(), "bids.csv", COLUMNS)


@pytest.mark.parametrize(
    "text",
    [
        "bidder,bid\nCafé,1.5\nB,2000.25",
        "Bid \tShop_Name\r\n1.5\tCafé\r\n\r\n2000.25\tB\r\n",
        "bidder,bid\rCafe\u0301,1.5\rB,2.00025e3\r",
        "sep=;\nbidder;bid;\nCafé;1,5;\nB;2.000,25;\n;;\n",
        "Bids, spring\n\nbidder|bid|other\n Café |1,5|x\nB|2\xa0000,25|y\n",
        '"bidder", "bid"\n"Café", "1.5"\n"B", "2,000.25"\nTotal,2001.75\n',
    ],
)
def test_a_table_is_the_same_however_it_was_saved(text):
    assert read(text)[["bidder", "bid"]].to_numpy().tolist() == [["Café", 1.5], ["B", 2000.25]]


def test_rows_are_indexed_by_the_line_on_which_they_begin():
    table = read('Title\nbidder,bid,note\n\nA,1,"two\nlines"\nTotal,2,\n')
    assert table.note.to_dict() == {4: "two\nlines", 6: ""}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "bids.csv is empty"),
        ("bidder,price\nA,1", "line 1: no column is called 'bid'. The line has: bidder, price"),
        ("bidder,bid,Bid\nA,1,2", "line 1: two columns are called 'bid'"),
        ("bidder,bid\nA,1\nB,about 2", "line 3: 'about 2' under 'bid' is not a number"),
        ("bidder,bid\nA,1\nB,n/a", "line 3: 'bid' has no value"),
        ("bidder,bid\nA,1,5", "line 2: 3 cells, but the header has 2"),
        ("bidder;bid\nA;1.234", "line 2: '1.234' under 'bid' may have decimals or thousands"),
        ("bidder;bid\nA;1,5\nB;2.5", "line 3: .* has a decimal point, but line 2 has a decimal comma"),
        ('bidder,bid\n"A,1\nB,2', "line 2: a quote is not closed"),
        ("bidder,bid\nA,1e999", "line 2: .* is too large"),
        (b"PK\x03\x04", "not a whole zip"),
        (b"\xd0\xcf\x11\xe0", "Save it as CSV"),
        ('bidder,bid\nA,1\n"B,1\n"C,2', "line 3: a quote is not closed"),
    ],
)
def test_a_bad_table_is_named_with_its_line_and_cause(text, message):
    with pytest.raises(HeedlabError, match=message):
        read(text)


@pytest.mark.parametrize("limit", ["MAX_TABLE_BYTES", "MAX_LINES"])
def test_a_table_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 1)
    with pytest.raises(HeedlabError, match="over the limit"):
        read("bidder,bid\nA,1\n")


@given(st.text(',;\t"\r\n 1.-eA=\0'))
def test_any_rows_give_a_table_or_a_message(rows):
    try:
        assert np.isfinite(read("bidder,bid\n" + rows).bid).all()
    except HeedlabError as error:
        assert "bids.csv, line" in str(error)


def test_text_that_a_spreadsheet_would_run_stays_text():
    frame = pd.DataFrame({"=a": ["=1+1", "+cmd", "@x", "-2+3", " =1", "-5", "x;=1"], "n": -1.5})
    rows = list(csv.reader(io.StringIO(to_csv(frame).decode())))
    assert [row[0] for row in rows] == ["'=a", "'=1+1", "'+cmd", "'@x", "'-2+3", "' =1", "-5", "x;=1"]
    assert rows[1][1] == "-1.5"
    assert b'"x;=1"' in to_csv(frame)


@given(st.lists(st.text(",;\"'\n=+-@ aé1").map(str.strip), min_size=1))
def test_written_text_reads_back_equal(cells):
    written = to_csv(pd.DataFrame({"bidder": "A", "bid": 1, "note": cells}))
    assert read(written).note.tolist() == cells
