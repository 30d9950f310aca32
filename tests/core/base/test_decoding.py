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


@pytest.mark.parametrize("declaration", ["", "<meta charset=iso-8859-1>", "<meta charset=nonsense>"])
def test_a_windows_page_is_never_taken_for_another_charset(declaration):
    page = f"{declaration}<p>A naïve “café” for 5 €"
    assert decode(page.encode("windows-1252"), is_html=True) == page


def test_a_byte_that_windows_1252_lacks_starts_no_guess():
    assert decode(b"na\xefve \x81 caf\xe9") == "naïve \x81 café"
