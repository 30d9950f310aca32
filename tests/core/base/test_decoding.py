import pytest

from core.base.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_text_is_read_in_the_encodings_that_spreadsheets_save(encoding):
    assert decode("Café, 5 €".encode(encoding)) == "Café, 5 €"


@pytest.mark.parametrize(
    ("charset", "word"), [("windows-1251", "Купить"), ("shift_jis", "検索"), ("utf-8", "é")]
)
def test_a_page_is_read_in_the_charset_that_it_declares(charset, word):
    page = f'<meta charset="{charset}"><p>{word}'
    assert decode(page.encode(charset), is_html=True) == page


def test_an_empty_file_is_read_without_a_warning(caplog):
    assert decode(b"") == ""
    assert not caplog.records
