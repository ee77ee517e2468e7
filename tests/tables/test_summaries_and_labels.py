"""Summary rows are known by their numbers, and the label is the one that a person would pick."""

import pytest

from tests.tables.test_published_tables import AGES, COUNT, PAY, TWO, examples_in, table_of

MARKS = "name,hours,score\nA,1,52\nB,2,55\nC,3,61\nD,4,64\nE,5,70\nF,6,74\n"
WORDS, SIZES = list("abcabcab"), [0.4, 0.3, 0.7, 0.2, 0.9, 0.5, 0.1, 0.6]


@pytest.mark.parametrize(
    "closing",
    [
        "\nClass total,21,376\nClass average,3.5,62.67",
        "Total hours,21,376\nAverage score,3.5,62.67",
        ",,\n,21,376\n,3.5,62.67",
        "M,3.5,62.67\nSD,1.87,8.48",
        "Σ,21,376\nØ,3.5,62.7",
        "Σ,21,376",
        "平均,3.5,62.67",
        "\nKeskiarvo,3.5,62.7\nPienin,1,52\nSuurin,6,74",
    ],
)
def test_rows_worked_out_from_the_others_are_left_out(closing):
    examples = examples_in(MARKS + closing)
    assert examples.labels.tolist() == [52, 55, 61, 64, 70, 74]
    assert "left out" in examples.notes[0]


@pytest.mark.parametrize("last", ["G,3.5,63", "G,4,63", "\nG,4,63", "G,6,74", "G,3.5,62.5"])
def test_a_row_that_is_only_near_the_mean_stays(last):
    assert examples_in(MARKS + last).rows == 7


def test_a_centre_point_stays():
    assert examples_in("x,y\n1,1500\n2,2500\n4,4500\n5,5500\n3,3500\n").rows == 5


PLACED = dict(status=["Placed" if n else "Not" for n in TWO], salary=[n * 9 or None for n in TWO])


@pytest.mark.parametrize(
    ("model", "columns", "label", "features"),
    [
        ("adaline", dict(price=PAY, area=AGES, furnishingstatus=WORDS), "price", "area"),
        ("adaline", dict(price=PAY, sqft=AGES, waterfront=TWO), "price", "sqft waterfront"),
        ("adaline", dict(a=AGES, median_house_value=PAY, ocean=WORDS), "median_house_value", "a"),
        ("adaline", dict(age=AGES, lpsa=PAY, train=list("TTFTFTTF")), "lpsa", "age"),
        ("adaline", dict(age=AGES, salary=PAY, purchased=TWO), "purchased", "age salary"),
        ("adaline", {"row.names": COUNT, "age": AGES, "ldl": PAY}, "ldl", "age"),
        ("adaline", dict(Name=list("ABCDEFGH"), Class=WORDS, h=PAY, Score=AGES), "Score", "h"),
        ("logistic", dict(Name=list("ABCDEFGH"), Class=WORDS, h=PAY, Passed=TWO), "Passed", "h"),
        ("logistic", dict(sl_no=COUNT, ssc_p=PAY, **PLACED), "status", "ssc_p"),
    ],
)
def test_the_obvious_label_is_picked(model, columns, label, features):
    examples = examples_in(table_of(**columns), model)
    assert (examples.label, examples.features) == (label, tuple(features.split()))


def test_abalone_predicts_its_rings():
    headerless = table_of(sex=WORDS, length=SIZES, weight=PAY, rings=AGES).split("\n", 1)[1]
    assert examples_in(headerless).labels.tolist() == AGES
