import json

import pytest

from core.base.errors import HeedlabError
from tests.command import run_command
from tests.readers import READING, reading_study


@pytest.fixture
def run(tmp_path):
    def invoke(*arguments, content=None, name="file.txt", **options):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
            arguments = tmp_path / name, *arguments
        return run_command("keywords", *arguments, "--data", tmp_path / "data", **options).stdout.splitlines()

    return invoke


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_text_gives_a_keyword_a_line(run, encoding):
    content = "The café’s menu\r\nand its prices".encode(encoding)
    assert run("--method", "first", "--top", 2, content=content) == ["café", "menu"]


def test_standard_input_and_weights(run):
    assert run("-", "--method", "first", "--weights", input="Cats and dogs") == ["Cats\t1", "dogs\t0.5"]


def test_a_page_gives_its_prose_or_a_part(run):
    page = "<html><style>p{color:red}</style><nav>Menu</nav><p>Solar panels</p><p id=b>Wind farms"
    assert run("--unit", "phrase", "--method", "first", content=page) == ["Solar panels", "Wind farms"]
    assert run("--unit", "phrase", "--method", "first", "--part", "#b", content=page) == ["Wind farms"]


@pytest.mark.parametrize("joint", ["{}\n\n{}\n{}\n", "[{},\n{},\n{}]"])
def test_json_lines_keep_their_ids_and_order(run, joint):
    records = [
        {"id": 7, "title": "Sun", "abstract": "Wind"},
        {"id": "b", "text": "<jats:p><i>Tide</i>s&nbsp;</jats:p>"},
        {"id": 0, "text": ""},
    ]
    found = run("--method", "first", "--unit", "phrase", content=joint.format(*map(json.dumps, records)))
    assert list(map(json.loads, found)) == [
        {"id": 7, "keywords": ["Sun", "Wind"]},
        {"id": "b", "keywords": ["Tides"]},
        {"id": 0, "keywords": []},
    ]


def test_tfidf_takes_its_frequencies_from_a_corpus(run, tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "one.txt").write_text("photosynthesis")
    options, text = ("--method", "tfidf", "--top", 1), "people and photosynthesis"
    assert run(*options, content=text) == ["photosynthesis"]
    assert run(*options, "--corpus", tmp_path / "corpus", content=text) == ["people"]
    lines = "\n".join(json.dumps({"id": n, "text": "photosynthesis" if n else text}) for n in range(10))
    assert json.loads(run(*options, content=lines)[0])["keywords"] == ["people"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "Give a FILE"),
        (" ", [], "holds no text"),
        ("%PDF-1.7", [], "is a PDF that cannot be opened"),
        ('{"id": 1, "text": "a"}\n{"id": 2, "text": }', [], "line 2: this is not valid JSON"),
        ('{"id": 1, "text": "a"}\n\n{"text": "b"}', [], "line 3: each record needs `id`"),
        ('{"id": 1, "text": 5}', [], "must be strings"),
        ("text", ["--method", "paper"], "needs --study"),
        ("text", ["--method", "magic"], "Choose from heedlab"),
        ("text", ["--language", "korean"], "lacks a Snowball stemmer"),
    ],
)
def test_bad_input_names_its_cause(run, content, options, cause):
    with pytest.raises(HeedlabError, match=cause):
        run(*options, content=content)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_csv_is_as_many_texts_as_it_has_rows(run, separator):
    rows = [("Title", "Abstract"), ("Sun", '"Wind, and\ntides"'), ("", "Rain"), ("Fog", "")]
    found = run("--method", "first", content="\n".join(map(separator.join, rows)), name="texts.CSV")
    assert list(map(json.loads, found)) == [
        {"id": 1, "keywords": ["Sun", "Wind", "tides"]},
        {"id": 2, "keywords": ["Rain"]},
        {"id": 3, "keywords": ["Fog"]},
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "solar panel, Wind-Farms, tides",
        "Keywords: Solar panels; wind farms; tides.",
        "1. solar panels\r\n2. wind farms\r\n3. tides\r\n",
    ],
)
def test_each_method_is_scored_against_your_list(run, tmp_path, typed):
    (tmp_path / "list.txt").write_text(typed)
    options = "--against", tmp_path / "list.txt", "--top", 2
    text = "Solar panels and old mills, and wind farms."
    phrases = run(*options, "--unit", "phrase", content=text)
    assert [line.split("\t")[0] for line in phrases] == ["method", "heedlab", "tfidf", "textrank", "first"]
    assert phrases[-1].split("\t") == ["first", "1", "1", "0.500", "0.333", "0.400", "Solar panels"]
    assert run(*options, content=text)[-1] == "first\t1\t2\t1.000\t0.400\t0.571\tSolar; panels"


def test_a_table_is_scored_against_its_own_keywords(run):
    table = "text,Author Keywords\nSun and wind,sun; wind\nRain and snow,hail\nFog,\n"
    assert run("--evaluate", content=table, name="texts.csv")[-1] == "first\t2\t2\t0.500\t0.500\t0.500\t"
    with pytest.raises(HeedlabError, match="No text comes with keywords"):
        run("--evaluate", content="Sun and wind")


def test_a_study_is_ranked_from_its_readers(run, store):
    reading_study(store)

    def ranked(*options, **file):
        return {
            line["id"]: line["keywords"]
            for line in map(json.loads, run("--study", "reading", *options, **file))
        }

    assert [len(found) for found in ranked("--method", "paper-multi").values()] == [10, 10, 0, 0]
    assert [len(found) for found in ranked("--method", "paper", "--reader", "person0").values()] == [4, 4]
    page = READING.stimuli[0]
    alone = run("--part", page.part, content=page.body)
    assert ranked("--reader", "person6", "--part", page.part, content=page.body) == {page.name: alone}
    with pytest.raises(HeedlabError, match="no reading by 'nobody'"):
        ranked("--reader", "nobody")
