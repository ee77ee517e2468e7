"""A file as people save it gives the clean file's result, or a message that names the cause."""

import io
import json

import openpyxl
import pytest

from sgdviz import InputError, Training, read_table
from sgdviz.cli import main
from sgdviz.learning.sources import examples_of

CLEAN = "kind,mass,size\nAdélie,3750.5,1.25\nGentoo,5000,2.5\nAdélie,3800,-1.5\nGentoo,5200.25,3\n"
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def examples_in(content, **settings):
    table = read_table(content.encode() if isinstance(content, str) else content)
    return examples_of(Training(model="logistic", data="file", **settings), table)


ROWS = [HEADER.split(",")] + [
    [kind, float(mass), float(size)] for kind, mass, size in (r.split(",") for r in BODY.split())
]
SAME = {
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "Markdown": "".join(
        f"| {row.replace(',', ' | ')} |\n" for row in [HEADER, ":---,---:,---:", *BODY.split()]
    ),
    "a ruled console table": f"{HEADER}\n------,----,----\n{BODY}".replace(",", "  "),
    "thousands": GERMAN.replace("3750", "3.750").replace("5000", "5.000"),
    "spaced thousands": GERMAN.replace("3750", "3\u202f750"),
    "quoted thousands": CLEAN.replace("3750.5", '"3,750.5"'),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "title": "Penguins, weighed\nYear:,2020\n\n" + CLEAN,
    "title of three cells": "Penguins, by Kim, in May\n\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "blank rows": CLEAN.replace("\n", "\n,,\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "minus sign": CLEAN.replace("-", "−"),
    "total and note": CLEAN + "Total,17750.75,5.25\n\nSource: a scale\n",
    "repeated header": CLEAN.replace("Adélie,3800", HEADER + "\nAdélie,3800"),
    "index": "".join(f"{n or ''},{row}\n" for n, row in enumerate(CLEAN.split())),
    "xlsx": workbook([["About this file"]], [["Penguins"], [], *ROWS]),
}


@pytest.mark.parametrize("name", SAME)
def test_an_untidy_file_gives_the_clean_result(name):
    examples = examples_in(SAME[name], standardise=False)
    assert examples.inputs.tolist() == [[3750.5, 5000, 3800, 5200.25], [1.25, 2.5, -1.5, 3]]
    assert examples.labels.tolist() == [0, 1, 0, 1]
    assert (examples.features, examples.classes) == (("mass", "size"), ("Adélie", "Gentoo"))
    assert examples.dropped == 0


def test_rows_with_a_missing_value_are_counted():
    gaps = "Gentoo,NA,1\nGentoo,4000,\n,4000,1\nGentoo,-,n/a\n"
    assert examples_in(f"{HEADER}\n{gaps}{BODY}").dropped == 4
    assert examples_in(CLEAN + gaps, features="mass").dropped == 3


def test_three_decimals_are_read_where_there_is_no_doubt():
    assert read_table(b"a,b\n1.234,1\n2.500,2\n")["a"].tolist() == [1.234, 2.5]
    assert read_table(b"a;b\n1,234;0,5\n2,500;2\n")["a"].tolist() == [1.234, 2.5]
    assert read_table(workbook([["a", "b"], [1.234, "0,5"], [2, 2]]))["a"].tolist() == [1.234, 2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("5000", "5ooo"), "Row 3 has '5ooo' in column 'mass'"),
        (CLEAN.replace("3750.5", "3750.5?"), "Row 2 has '3750.5?'"),
        (CLEAN.replace("5000", "1e999"), "Row 3 has a number beyond"),
        ("k,a,b\nx,1,3 mm\ny,2,4 mm\n", "take any units out"),
        ("k;a\nx;1.234\ny;2.345\n", "'1.234' in row 2, so it is unclear"),
        ('k,a\nx,"1,234"\ny,"2,345"\n', "'1,234' in row 2, so it is unclear"),
        ("k;a\nx;1.5\ny;2,5\n", "keep to one decimal mark"),
        (workbook([["k", "a"], ["x", "3.750"], ["y", "4.100"]]), "it is unclear"),
        (CLEAN.replace("2.5", "2,5"), "Row 3 has more cells"),
        (CLEAN.replace("Gentoo,5000", '"Gentoo,5000'), "Row 3 opens a quotation mark"),
        (CLEAN.replace("Gentoo", "gentoo", 1), "spell each class in one way"),
        (CLEAN.replace("size", "mass"), "Two columns are called 'mass'"),
        (HEADER, "rows of data under it"),
        (b"", "rows of data under it"),
        (bytes(range(256)) * 9, "neither text nor an xlsx"),
        (b"a,b\n\x00\x01\x02\x81\x8d,1\n\x90,22\n\x9d,3\n", "CSV UTF-8"),
        (workbook(ROWS)[:900], "not a readable xlsx"),
        (workbook(ROWS, ROWS), "both hold tables"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_a_doubtful_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError) as refusal:
        examples_in(content)
    assert cause in str(refusal.value)


def test_the_decimal_mark_can_be_stated():
    for decimal, first in (("point", 1.234), ("comma", 1234)):
        examples = examples_in("k;a\nx;1.234\ny;2.345\n", decimal=decimal, standardise=False)
        assert examples.inputs[0, 0] == first


def test_a_table_over_the_limit_is_refused():
    with pytest.raises(InputError, match="50 MB"):
        read_table(bytes(50 * 2**20 + 1))


def learn(tmp_path, capsys, *options):
    (tmp_path / "birds.csv").write_bytes((GERMAN + "Gentoo;NA;1\n").encode("cp1252"))
    main(["learn", str(tmp_path / "birds.csv"), *options])
    return capsys.readouterr().out


def test_the_command_gives_centroids_in_the_files_units(tmp_path, capsys):
    options = ["--model", "kmeans", "--k", "2", "--features", "mass", "--format", "json"]
    result = json.loads(learn(tmp_path, capsys, *options))
    assert (result["rows"], result["dropped"]) == (4, 1)
    assert sorted(row[0] for row in result["weights"]) == pytest.approx([3775.25, 5100.125], abs=1)
    assert "error_rate" not in result


@pytest.mark.parametrize("model", ["adaline", "perceptron", "logistic", "lvq2", "mlp", "rbf"])
def test_the_command_classifies(model, tmp_path, capsys):
    options = f"--model {model} --label kind --settings steps=100 --format json".split()
    result = json.loads(learn(tmp_path, capsys, *options), parse_constant=pytest.fail)
    assert result["error_rate"] == 0
    assert result["cost"] >= 0


def test_the_command_says_what_is_wrong(tmp_path, capsys):
    assert "1 left out" in learn(tmp_path, capsys, "--model", "kmeans")
    with pytest.raises(SystemExit, match="2"):
        learn(tmp_path, capsys, "--model", "kmeans", "--features", "weight")
    assert "'weight', which is not among 'kind', 'mass', 'size'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("długość;szerokość;gatunek", "cp1250"),
        ("délka;šířka;druh", "cp1250"),
        ("длина;ширина;вид", "cp1251"),
        ("Größe;Länge;Art", "cp1252"),
        ("a − b;c;d", "utf-8"),
    ],
)
def test_a_windows_code_page_is_decoded(names, encoding):
    content = f"{names}\n1,5;2,5;a\n2,5;3,5;b\n".encode(encoding)
    assert list(read_table(content).columns) == names.split(";")


@pytest.mark.parametrize("missing", [".", "..", "n.a."])
def test_the_point_of_a_missing_value_is_no_decimal_mark(missing):
    text = f"mass;kind\n1;a\n{missing};a\n3;b\n4;b\n"
    assert examples_in(text, standardise=False).inputs.tolist() == [[1, 3, 4]]
    with pytest.raises(InputError, match=r"'4\.000' in row 5"):
        examples_in(text.replace("4", "4.000"))


def test_a_class_that_is_a_word_keeps_its_ending():
    assert examples_in("mass,kind\n1,v1.0\n2,v1\n3,v1.0\n4,v1\n").classes == ("v1", "v1.0")
    stored = examples_in("mass,kind\n3.5,v1.0\n1.2,v2.0\n7.1,v3.0\n", label="kind", positive="v1")
    assert stored.classes == ("not v1.0", "v1.0")
    assert examples_in("mass,kind\n1,1.0\n2,2\n3,1.0\n4,2\n").classes == ("1", "2")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("JSON", '[{"mass": 1, "size": 2},\n{"mass": 3, "size": 4},\n{"mass": 5, "size": 6}]'),
        ("ARFF", "% Penguins\n\n@RELATION birds\n@ATTRIBUTE mass REAL\n@DATA\n1\n2\n"),
        ("LIBSVM", "+1 1:0.5 2:-1\n-1 1:0.25 2:3\n+1 1:2 2:1e-3\n"),
    ],
)
def test_data_in_another_format_is_refused_by_its_name(name, text):
    with pytest.raises(InputError, match=f"in the {name} format"):
        read_table(text.encode())
