import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.archives import zipped
from core.base.errors import HeedlabError
from core.studies.design import Design, Ending, Questions
from core.studies.design_data import data_of, design_from
from core.studies.design_file import format_design, package_files, parse_design, read_package, unpack_package
from core.studies.questions import Question
from core.studies.stimuli import render
from core.studies.stimuli.text import TextPage
from core.workflows import templates

HEAD = "title: T\nconsent: C\n"
QUESTION = HEAD + "steps:\n- type: questions\n  questions:\n  - id: q\n    text: Why?\n"
SAVED = HEAD + "stimuli:\n- type: page\n  name: shop\n  file: My shop.html\n"

wording = st.text(min_size=1).filter(str.strip) | st.sampled_from(
    ["No", "null", "~", "0123", "1e3", "1:30", "a #1", "<<", "a\n", " a\n b \n\n", "a\x85b", "{query}"]
)


@given(wording, wording, wording)
def test_any_wording_comes_back_as_it_was_written(one, two, three):
    question = Question(id="1", text=one, type="check", options=(two, three), correct=two)
    design = Design(
        title=one,
        consent=two,
        steps=(Questions(questions=(question,)),),
        stimuli=(TextPage(name="no", title=three, body=one * 30),),
        finished=Ending(code=three),
    )
    assert parse_design(format_design(design)) == design


@pytest.mark.parametrize("template", [templates.search_template, templates.reading_template])
def test_the_templates_come_back_equal(template):
    assert parse_design(format_design(template())) == template()


def test_values_that_yaml_would_guess_at_stay_as_typed():
    design = parse_design(
        QUESTION + "    type: choice\n    required: No\n    options: [Yes, No, Off, 1.10, 1:30, 2020-01-01]\n"
        "finished: {code: 0123}\ndeclined: {code: 12E45}\nquota: 030  # thirty\n"
    )
    (question,) = design.steps[0].questions
    assert question.options == ("Yes", "No", "Off", "1.10", "1:30", "2020-01-01")
    assert question.required is False
    assert (design.finished.code, design.declined.code, design.quota) == ("0123", "12E45", 30)


def test_aliases_and_merges_repeat_a_part():
    design = parse_design(HEAD + "finished: &end {text: Bye, code: A}\ndeclined: {<<: *end, code: B}\n")
    assert design.declined == Ending(text="Bye", code="B")


TWO_LABELS = SAVED + (
    "steps:\n- type: task\n  text: Go\n  questions:\n"
    "  - &q {id: a, text: A, type: likert, options: [1, 2, 3, 4, 5], about: ad}\n  - {<<: *q, id: b}\n"
)
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(900))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("just words", "Settings are needed"),
        ("title: T\n", "`consent` is missing"),
        (HEAD + "qouta: 3\n", "Line 3.*Write `quota`"),
        (HEAD + "quota: many\n", "Line 3.*'many' is not a whole number of 1 or more"),
        (HEAD + "quota: 0\n", "Line 3.*1 or more"),
        (HEAD + "title: Again\n", "Line 3 sets `title` again, after line 1"),
        (HEAD + "screening:\n\tmouse: no\n", "Line 4.*tab"),
        (HEAD + "finished:\n  text: Rate item #1\n", "Line 4.*'#1'"),
        (SAVED + "  slots:\n    ad:0: #banner\n", "Line 8.*'#banner'"),
        (SAVED + "  slots:\n    banner: div\n", "Line 8.*stimulus 1, slots, banner.*native_ad:0"),
        (HEAD + "finished:\n  text: Note: thanks\n", "Line 4.*colon"),
        (HEAD + "finished:\n  text: {query}\n", "Line 4.*Quote"),
        (HEAD + "finished:\n  text: 'open\nquota: 3\n", "Line 4.*quotes"),
        (HEAD + "finished:\n  redirect: javascript:go()\n", "Line 4.*https://"),
        (HEAD + "quota: !!python/name:os.getcwd\n", "Line 3.*tags"),
        (HEAD + "quota: \x07\n", "Line 3.*control character"),
        (HEAD + "---\n" + HEAD, "second design"),
        (HEAD + "steps:\n- text: Hello\n", "Line 4.*step 1, type.*instructions, questions, task"),
        (QUESTION + "    type: choice\n    options: Yes, No\n", "Line 9.*step 1, question 1, options.*list"),
        (QUESTION + "    type: check\n    options: [a, b]\n", "Line 6.*needs one of its options"),
        (QUESTION + "    type: number\n    minimum: nan\n", "Line 9.*not a number"),
        (TWO_LABELS, "Two questions of a task ask whether 'ad' was noticed"),
        pytest.param(BOMB, "aliases written out", id="alias bomb"),
        pytest.param(CHAIN, "nested", id="alias chain"),
        pytest.param("[" * 100_000, "nest", id="brackets"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(HeedlabError, match=message):
        parse_design(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "a.yaml").write_bytes("title: Café’s\r\nconsent: |-\r\n  One\r\n  Two\r\n".encode(encoding))
    assert read_package(tmp_path / "a.yaml").design == Design(title="Café’s", consent="One\nTwo")


def test_a_page_comes_with_the_folder_that_the_browser_saved(tmp_path):
    (tmp_path / "a.yaml").write_text(SAVED)
    (tmp_path / "My shop.html").write_text('<link rel=stylesheet href="./My%20shop_files/a.css"><p>Hi')
    (tmp_path / "My shop_files").mkdir()
    (tmp_path / "My shop_files/a.css").write_text("p{color:teal}")
    package = read_package(tmp_path / "a.yaml")
    assert "p{color:teal}" in render(package.design.stimuli[0], None, package.files.get)
    assert unpack_package({"all.zip": zipped(package_files(package, "a.yaml"))}) == package


def test_a_missing_file_is_named_and_other_kinds_are_not_read(tmp_path):
    with pytest.raises(HeedlabError, match=r"My shop\.html.*not there"):
        unpack_package({"a.yaml": SAVED.encode()})
    (tmp_path / "a.yaml").write_text(SAVED.replace("My shop.html", "a.yaml"))
    with pytest.raises(HeedlabError, match=r"must be a page \(\.html"):
        read_package(tmp_path / "a.yaml")


@pytest.mark.parametrize("rule", [1, 2])
def test_a_texts_word_rule_survives_the_builder_and_the_design_file(rule):
    design = Design(
        title="T", consent="C", stimuli=(TextPage(name="a", title="A", body="a", word_rule=rule),)
    )
    assert design_from(data_of(design, defaults=True)) == design
    assert parse_design(format_design(design)) == design
