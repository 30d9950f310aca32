from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from core.keywords.anova import mixed_anova
from core.keywords.evaluation import evaluate
from core.keywords.methods import METHODS
from core.keywords.reading_ranking import rank, readings_of
from core.keywords.scores import CUTS, movement_correlation, summary
from core.keywords.study import StudyText
from core.studies.stimuli.text import TextPage
from core.studies.texts import prepare_text
from tests.readers import reader


@pytest.fixture(scope="module")
def text():
    page = TextPage(name="fruit", title="Fruit", body="apple, banana, cherry, damson, fig, grape")
    prepared = prepare_text(page.body, False)
    recordings = [reader(6, [(5, 3), (4, 1), (0, 0.5)], [(1, 1)]), reader(6), reader(6, [(1, 1), (2, 1)])]
    lists = ["Grapes; apple\nkiwi, damson", "apple, fig", ""]
    readers = pd.DataFrame({"recording": list("abc"), "participant": list("abc"), "keywords": lists})
    readers = readers.assign(habit="", device="", understood="")
    return StudyText("fruit", page, prepared, readers, readings_of(prepared, recordings))


def test_precision_recall_and_f_by_hand(text):
    scores = evaluate([text]).with_still.table().set_index(["recording", "method", "k"])
    scores = scores[["precision", "recall", "f"]]
    # The paper ranks grape, banana, fig and apple for the first reader, who listed four words.
    assert scores.loc["a", "paper", 1].tolist() == pytest.approx([1, 1 / 4, 2 / 5])
    assert scores.loc["a", "paper", 3].tolist() == pytest.approx([1 / 3, 1 / 4, 2 / 7])
    assert scores.loc["a", "paper", 10].tolist() == pytest.approx([2 / 4, 2 / 4, 1 / 2])
    assert scores.loc["a", "selections", 10].tolist() == [0, 0, 0]
    assert scores.loc["b", "paper", 10].tolist() == [0, 0, 0]
    assert scores.loc["b", "first", 3].tolist() == pytest.approx([1 / 3, 1 / 2, 2 / 5])
    assert scores.loc["b", "heedlab", 3].tolist() == scores.loc["b", "heedlab-text", 3].tolist()


@pytest.mark.parametrize(("with_still", "readings", "f"), [(True, 2, 0.25), (False, 1, 0.5)])
def test_still_readers_can_be_left_out_and_those_with_no_list_always_are(text, with_still, readings, f):
    evaluation = evaluate([text])
    scores = evaluation.with_still if with_still else evaluation.without_still
    row = summary(scores).set_index(["method", "k"]).loc["paper", 10]
    assert (row.readings, row.f) == (readings, pytest.approx(f))
    assert row.f_low < f < row.f_high if with_still else np.isnan(row.f_low)


def test_each_score_is_that_of_the_methods_own_ranking_among_the_readers_who_count(text):
    # The still readers cross "fig", which then has the agreement of half of all readers, but not of movers.
    stays = [[(5, 3), (4, 1)], [(0, 2), (1, 1)], [(2, 2), (5, 1)], *[[(4, 0.2)]] * 3]
    readers = pd.concat([text.readers] * 2, ignore_index=True).assign(keywords="fig, apple")
    made = replace(text, readers=readers, readings=readings_of(text.text, [reader(6, one) for one in stays]))
    evaluation = evaluate([made])
    for scores, counted in zip(evaluation, (made, made.only(made.readings.moved)), strict=True):
        rows = range(len(counted.readings))
        asked = {name: (name, rows) for name in METHODS} | {"heedlab-all": ("heedlab", [None] * len(rows))}
        for (title, (name, whose)), k in product(asked.items(), CUTS):
            tops = [{one.term for one in rank(counted.readings, name, top=k, reader=row)} for row in whose]
            assert scores.of(title, k, "recall").tolist() == [len(top & made.lists[0]) / 2 for top in tops]
    with_still, without_still = (scores.of("paper-multi", 1, "recall")[0] for scores in evaluation)
    assert (with_still, without_still) == (0.5, 0)


def test_on_one_text_the_correlation_is_scipys():
    x, y = np.random.default_rng(0).random((2, 12))
    readings, theirs = (
        pd.DataFrame({"movement": x, "f": y, "text": "a", "participant": range(12)}),
        stats.pearsonr(x, y),
    )
    assert list(movement_correlation(readings).values()) == pytest.approx(
        [*theirs[:1], *theirs.confidence_interval(), theirs[1], 12]
    )
    assert movement_correlation(readings.assign(f=1.0)) is None


@pytest.mark.parametrize("texts_each", [1, 2, 4])
def test_long_texts_and_people_who_read_several_give_no_false_correlation(texts_each):
    random, found = np.random.default_rng(texts_each), []
    participant = np.repeat(np.arange(16), texts_each)
    text = (participant + np.arange(len(participant)) % texts_each) % 4
    for _ in range(150):
        own = random.normal(size=(2, 16))[:, participant] + random.normal(size=(2, len(text))) / 3
        readings = {
            "participant": participant,
            "text": text,
            "movement": own[0] + 3 * text,
            "f": own[1] - text,
        }
        found.append(movement_correlation(pd.DataFrame(readings))["p"] < 0.05)
    assert 0.01 < np.mean(found) < 0.1


def test_the_papers_design_gives_its_degrees_of_freedom_and_the_f_of_least_squares():
    texts = pd.Series(list("a" * 9 + "b" * 6 + "c" * 4))
    y = np.random.default_rng(1).random((19, 4)) + np.array([0, 0.2, 0.1, 0.4])
    effects = mixed_anova(pd.DataFrame(y), texts).effects
    assert effects[["df", "error_df"]].values.tolist() == [[3, 48], [2, 16], [6, 48]]

    def coded(levels):
        return np.vstack((np.eye(levels - 1), -np.ones(levels - 1)))

    def residual(*blocks):
        return np.linalg.lstsq(np.hstack(blocks), y.ravel())[1][0]

    readings, method = np.kron(np.eye(19), np.ones((4, 1))), np.kron(np.ones((19, 1)), coded(4))
    crossed = np.kron(coded(3)[pd.factorize(texts)[0]], coded(4))
    error = residual(readings, method, crossed)
    assert effects.F.tolist() == pytest.approx(
        [
            (residual(readings, crossed) - error) / 3 / (error / 48),
            stats.f_oneway(*np.split(y.mean(axis=1), [9, 15])).statistic,
            (residual(readings, method) - error) / 6 / (error / 48),
        ]
    )


def test_with_two_methods_and_one_text_the_pair_is_the_paired_t_test():
    values = pd.DataFrame(np.random.default_rng(2).random((8, 2)) + np.array([0, 1]), columns=["low", "high"])
    anova, theirs = mixed_anova(values, pd.Series(["a"] * 8)), stats.ttest_rel(values.high, values.low)
    pair = anova.pairs.iloc[0]
    assert (pair.higher, anova.effects.F[0]) == ("high", pytest.approx(theirs.statistic**2))
    assert [pair.p, pair.low, pair.high] == pytest.approx([theirs.pvalue, *theirs.confidence_interval()])
    assert mixed_anova(values[:1], pd.Series(["a"])) is None
