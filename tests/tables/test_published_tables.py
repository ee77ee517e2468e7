"""Tables as they are published train with no options, on the columns that a person would pick."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn import datasets

from sgdviz import InputError, Training, read_table
from sgdviz.learning.datasets import made
from sgdviz.learning.sources import examples_of
from sgdviz.topics.learning.words import rows_used
from tests.tables.test_tables import workbook


def examples_in(content, model="adaline", **settings):
    table = read_table(content.encode() if isinstance(content, str) else content)
    return examples_of(Training(model=model, data="file", standardise=False, **settings), table)


def refusal_of(content, model="adaline", **settings):
    with pytest.raises(InputError) as refusal:
        examples_in(content, model, **settings)
    return str(refusal.value)


def saved_by_numpy(**options):
    saved = io.BytesIO()
    np.savetxt(saved, FRAME.to_numpy(), **options)
    return saved.getvalue()


FRAME = pd.DataFrame({"dose": [1.5, 2.5, 3.5, 4.5], "effect": [4.0, 6, 8, 10]})
LINE = "dose,effect\n1.5,4\n2.5,6\n3.5,8\n4.5,10\n"
SPACED = LINE.replace(",", " ")
NAMED = 'dose,effect,who\n1.5,4,"{0}"\n2.5,6,"{0}2"\n3.5,8,Lee\n4.5,10,"{0}4"\n'
SHEET = "plot,dose,effect\na,1.5,4\nb,2.5,6\nc,3.5,8\nd,4.5,10\n"
LINES = {
    "spaces": SPACED,
    "aligned": FRAME.to_string(index=False),
    "aligned, with an index": FRAME.to_string(),
    "aligned, names of two words": "the dose  the effect\n1.5  4\n2.5  6\n3.5  8\n4.5  10\n",
    "spaces, a title and a note": f"A trial of the drug\n\n{SPACED}\nSource: our lab\n",
    "spaces, a title of two words": f"Drug trial\n{SPACED}",
    "spaces, decimal commas": SPACED.replace(".", ","),
    "spaces, decimal commas, no header": "1,5 4,0\n2,5 6,0\n3,5 8,0\n4,5 10,0\n",
    "uneven tabs": "1.5\t4\n2.5\t\t6\n3.5\t8\n4.5\t10\n",
    "write.table": '"dose" "effect"\n"1" 1.5 4\n"2" 2.5 6\n"5" 3.5 8\n"9" 4.5 10\n',
    "write.table, tabs": 'dose\teffect\n"1"\t1.5\t4\n"2"\t2.5\t6\n"3"\t3.5\t8\n"4"\t4.5\t10\n',
    "write.table, names": 'dose effect\n"A 1" 1.5 4\n"B b" 2.5 6\n"C" 3.5 8\n"D" 4.5 10\n',
    "write.csv": '"","dose","effect"\n"1",1.5,4\n"2",2.5,6\n"3",3.5,8\n"4",4.5,10\n',
    "to_csv": FRAME.to_csv(),
    "to_csv, twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "to_csv, no names": pd.DataFrame(FRAME.to_numpy()).to_csv(),
    "to_csv, no names or index": pd.DataFrame(FRAME.to_numpy()).to_csv(index=False),
    "savetxt": saved_by_numpy(),
    "savetxt, names": saved_by_numpy(header="dose effect"),
    "savetxt, a comment": saved_by_numpy(header="made in 2020 by us"),
    "savetxt, commas": saved_by_numpy(header="dose,effect", delimiter=","),
    "no header, a title": "Our trial\n" + LINE.split("\n", 1)[1],
    "semicolons in text": NAMED.format("Smith; 1935").replace('"', ""),
    "a cell of several lines": NAMED.format("a, b, c, d\ne, f, g, h"),
    "Total and Count": SHEET + "Total,12,28\nCount,4,4\n",
    "Mean and SD": SHEET + ",,\nMean,3,7\nSD,1.29,2.58\n",
    "N, Mean, Min and Max": SHEET + "N,4,4\nMean,3,7\nMin,1.5,4\nMax,4.5,10\n",
    "a total among the numbers": LINE + "Total,28\n",
    "a summary of another name": SHEET + "Mean,3,7\nSkewness,0,0\n\nSource: our lab\n",
    "a total on top": SHEET.replace("a,1.5", "Total,12,28\na,1.5"),
    "numbers in a cell of several lines": NAMED.format("a, 1, 2\nb, 3, 4, 5"),
    "a subtotal": SHEET.replace("c,", "Subtotal,4,10\nc,"),
    "sums with no name": SHEET + ",12,28\n",
    "a total, between spaces": SHEET.replace(",", " ") + "Total 12 28\n",
}


@pytest.mark.parametrize("name", LINES)
def test_a_table_as_programs_write_it_gives_the_same_examples(name):
    examples = examples_in(LINES[name])
    assert examples.inputs.tolist() == [[1.5, 2.5, 3.5, 4.5]]
    assert examples.labels.tolist() == [4, 6, 8, 10]


def test_what_was_chosen_and_left_out_is_said():
    assert rows_used(examples_in(LINES["Mean and SD"])) == (
        "The label is 'effect'. The feature is 'dose'. 4 rows used. Columns left out: 'plot' holds "
        "text. Summary rows left out: 7 (Mean) and 8 (SD)."
    )
    assert "No row names the columns" in rows_used(examples_in(LINES["savetxt"]))


@pytest.mark.parametrize("last", ["Max", "Min", "SD", "N"])
def test_a_row_that_only_sounds_like_a_summary_stays(last):
    assert examples_in(SHEET.replace("d,", f"{last},")).rows == 4


def test_spaces_part_columns_unless_the_header_names_only_one():
    assert read_table(b"age height\n8 128\n9 133\n").to_numpy().tolist() == [[8, 128], [9, 133]]
    assert read_table(b"pay\n8 128\n9 133\n")["pay"].tolist() == [8128, 9133]
    assert read_table(b"body mass\n1,5\n2,25\n")["body mass"].tolist() == [1.5, 2.25]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,5\n2,5\n3,5\n", "may be one number or two"),
        ("age body height\n8 128\n9 133\n", "one number or several"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", "Row 3 has fewer cells"),
        ("a,b\n7,5,2\n3,5,4\n9,5,1\n", "Row 2 has more cells"),
        ("inf,0.4,red\n1.5,0.3,red\n4.2,2.4,blue\n4.8,2.1,blue\n", "Row 1 has 'inf'"),
        ("mass\n1,5\nabc\n3,5\n9,1\n", "No column of numbers is left"),
        ("1,2x,3\n4,5,6\n7,8,9\n2,2,5\n", "Row 1 has '2x'"),
        ('a,b,c\n1,2,"x\n3,4,"y"\n5,6,z\n', "Row 2 opens a quotation mark"),
        ("x,k\n1,fern\n2,fern.\n3,fern\n4,moss\n", "both 'fern' and, in row 3, 'fern.'"),
        (workbook([["a", "b", "c"], [1, "=A2*2", 5], [2, "=A3*2", 3]]), "no stored value"),
        (workbook([["a", "b"], [1, "=A2*2"], [2, "=A3*2"]]), "no stored value"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "xlsx",
)
def test_a_doubtful_table_is_refused_with_its_cause(content, cause):
    assert cause in refusal_of(content)


def test_classes_that_differ_by_a_sign_are_classes():
    examples = examples_in("x,grade\n1,A+\n2,A-\n3,A\n4,A\n", "logistic")
    assert examples.classes == ("A", "A+", "A-")


def table_of(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


COUNT, TWO = list(range(1, 9)), [0, 0, 1, 1, 0, 1, 0, 1]
AGES, PAY = [21, 25, 47, 52, 33, 38, 44, 29], [3.5, 2.1, 8.2, 4.4, 6.1, 9.3, 1.2, 5.5]
SEX, THREE = list("FMFMMFFM"), [1, 2, 3, 1, 2, 3, 1, 2]
NAMES = [f"Smith, Mr. {letter}" for letter in "ABCDEFGH"]
TICKETS = ["40117", "K 5512", "77310", "66021", "31900", "LM/204", "58230", "90144"]
NOTES = ["late", "", "", "ill", "", "late", "", ""]
CHOICES = [
    ("logistic", {"Member ID": COUNT, "Gender": SEX, "Age": AGES, "Bought": TWO}, "Bought", "Age"),
    ("logistic", dict(colour=SEX, target=TWO, age=AGES, notes=NOTES), "target", "age"),
    ("adaline", dict(target=PAY, age=AGES, colour=SEX), "target", "age"),
    ("adaline", dict(age=AGES, pay=PAY, remark=NOTES), "pay", "age"),
    ("adaline", dict(Gender=SEX, height=AGES, weight=PAY), "weight", "height"),
    ("logistic", dict(Gender=SEX, height=AGES, weight=PAY), "Gender", "height weight"),
    ("logistic", dict(seat=THREE, booking=TICKETS, returned=TWO), "returned", "seat"),
    (
        "logistic",
        dict(PassengerId=COUNT, Survived=TWO, Pclass=THREE, Name=NAMES, Sex=SEX, Age=AGES)
        | dict(Ticket=TICKETS, Fare=PAY, Cabin=NOTES, Embarked=list("SCSSQSCS")),
        "Survived",
        "Pclass Age Fare",
    ),
    ("adaline", dict(model=NAMES, mpg=PAY, hp=AGES, am=TWO, carb=THREE), "mpg", "hp am carb"),
    ("adaline", dict(mpg=PAY, hp=AGES, origin=SEX, name=NAMES), "mpg", "hp"),
    ("adaline", dict(y=PAY, x1=AGES, x2=THREE), "y", "x1 x2"),
    ("adaline", dict(x=AGES, y=THREE, z=PAY), "z", "x y"),
    ("adaline", dict(hours=COUNT, age=AGES, pay=PAY), "pay", "hours age"),
    ("adaline", dict(year=[2000 + n for n in COUNT], age=AGES, pay=PAY), "pay", "year age"),
    ("adaline", dict(week_no=COUNT, acid=AGES, pay=PAY), "pay", "week_no acid"),
    ("adaline", dict(sample=COUNT, pay=PAY), "pay", "sample"),
    ("adaline", dict(No=COUNT, day=[f"{n}.1.2020" for n in COUNT], a=AGES, b=PAY), "b", "a"),
    ("kmeans", dict(VisitorID=COUNT, spend=PAY), "", "spend"),
]


@pytest.mark.parametrize(("model", "columns", "label", "features"), CHOICES)
def test_the_label_and_features_are_those_a_person_would_pick(model, columns, label, features):
    examples = examples_in(table_of(**columns), model)
    assert (examples.label, examples.features) == (label, tuple(features.split()))
    assert set(dict(examples.left_out)) == set(columns) - {label, *features.split()}


def test_a_column_that_is_named_is_used_whatever_it_looks_like():
    assert examples_in(table_of(id=COUNT, a=AGES, b=PAY), features="id").features == ("id",)


@pytest.mark.parametrize("model", ["logistic", "adaline", "mlp"])
def test_the_classic_sets_need_no_options(model):
    iris, wine, cancer = datasets.load_iris(), datasets.load_wine(), datasets.load_breast_cancer()
    serials = np.random.default_rng(0).integers(8e5, 9e6, len(cancer.data))
    layouts = [
        (iris, [*iris.data.T, iris.target_names[iris.target]]),
        (wine, [wine.target + 1, *wine.data.T]),
        (cancer, [serials, np.array(["B", "M"])[cancer.target], *cancer.data.T]),
    ]
    for known, columns in layouts:
        content = pd.DataFrame(dict(enumerate(columns))).to_csv(header=False, index=False)
        examples = examples_in(content, model, task="classes")
        assert examples_in(content, model).label == examples.label
        np.testing.assert_array_equal(examples.inputs, known.data.T)
        np.testing.assert_array_equal(examples.labels, known.target)


def test_a_set_that_ends_with_names_leads_with_its_label():
    cars = '18.0   130.0   1\t"a malibu"\n25.0   ?    1\t"pinto"\n24.0    95.0   3\t"mark ii"\n'
    examples = examples_in(cars + '26.0    46.0   2\t"vw 1131"\n')
    assert (examples.labels.tolist(), examples.dropped) == ([18, 24, 26], 1)


def test_a_header_of_numbers_is_told_from_a_first_row_of_data():
    body = "5.1,3.5,1.4,0.2,a\n4.9,3,1.4,0.2,a\n7,3.2,4.7,1.4,b\n6.4,3.2,4.5,1.5,b\n"
    examples = examples_in("0,1,2,3,species\n" + body, "logistic")
    assert (examples.rows, examples.features, examples.label) == (4, tuple("0123"), "species")
    assert examples_in("1,2,3,4,a\n" + body, "logistic").rows == 5
    assert list(read_table(b"land,2019,2020\nA,5,7\nB,9,2\n")) == ["land", "2019", "2020"]


def test_merged_classes_are_filled_down():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["kind", "x"], ["a", 1], [None, 2], [None, 4], ["b", 8], [None, 9], [None, 7]]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.active.merge_cells("A5:A6")
    book.save(saved)
    examples = examples_in(saved.getvalue(), "logistic")
    assert (examples.labels.tolist(), examples.dropped) == ([0, 0, 0, 1, 1], 1)


def test_true_and_false_are_one_and_zero():
    rows = [["smokes", "risk"], [True, 5], [False, 2], [True, 4]]
    for content in (workbook(rows), "smokes,risk\nTRUE,5\nFALSE,2\nTRUE,4\n"):
        assert examples_in(content).inputs.tolist() == [[1, 0, 1]]
        told = examples_in(content, "logistic", label="smokes", positive="TRUE")
        assert told.labels.tolist() == [1, 0, 1]


def test_excels_spelling_of_a_line_break_makes_no_new_class():
    content = workbook([["x", "kind"], [1, "a_x000D_"], [2, "a"], [4, "b"], [8, "b"]])
    assert examples_in(content, "logistic").classes == ("a", "b")


def test_a_total_of_formulas_with_no_values_is_only_a_summary():
    rows = [
        ["plot", "x", "y"],
        ["a", 1, 2],
        ["b", 2, 5],
        ["c", 4, 6],
        ["Total", "=SUM(B2:B4)", "=SUM(C2:C4)"],
    ]
    assert examples_in(workbook(rows)).labels.tolist() == [2, 5, 6]


def test_a_made_set_cannot_be_spoilt_for_the_next_caller():
    examples = made("line", 10, 2, 0)
    for values in (examples.inputs, examples.labels, examples.centre, examples.scale):
        with pytest.raises(ValueError, match="read-only"):
            values[...] = 0
