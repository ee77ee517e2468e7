import io
import re

import pandas as pd
import pytest

TABLE = "Garden survey\n\n<b>höhe</b>;*width*;kind\n" + "".join(
    f"{n},5;{n % 3 + 10 * (n > 9)},25;{'<i>tall' if n > 9 else 'short'}\n" for n in range(20)
)


def test_opens_on_a_preset_and_the_link_holds_every_change(visitor, new_visitor):
    visitor.open("learning").wait_to_show(model="adaline", data="line")
    visitor.choose("Model", "K-means").wait_to_show(model="kmeans", data="blobs")
    best = visitor.table("Weights")
    visitor.click_at("histogram", 0.148, 0.1).page.wait_for_url(re.compile(r"page\.run=\d"))
    assert visitor.settle().table("Weights") != best
    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert other.wait_to_show(model="kmeans").table("Weights") == visitor.table("Weights")


def test_the_penguins_come_with_their_credit(visitor):
    visitor.open("learning?data=penguins").choose("Tell apart", "Gentoo or not")
    text = visitor.wait_to_show(positive="Gentoo").text()
    assert "342 rows used; 2 left out" in text
    assert "Horst, Hill & Gorman" in text


@pytest.mark.on_both
def test_an_upload_is_learned_from_and_stays_with_its_visitor(visitor, new_visitor):
    visitor.open("learning?model=perceptron&data=file&steps=200")
    visitor.upload("garden.csv", (TABLE + "NA;1;short\n").encode("cp1252"))
    visitor.wait_to_show(file="garden.csv")
    assert "20 rows used; 1 left out" in visitor.text()
    assert "0.0% of the examples wrong" in visitor.verdict()
    assert list(visitor.table("Weights")[0])[1:] == ["<b>höhe</b>", "*width*", "bias"]
    weights = pd.read_csv(io.BytesIO(visitor.download("Weights (CSV)")), index_col=0)
    assert weights.index.tolist() == ["short"]

    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert "needs the file 'garden.csv'" in other.verdict()
    assert "höhe" not in other.text()
    other.box("Or paste a table").fill("1,2\n3,4\n")
    other.box("Or paste a table").blur()
    other.page.get_by_text("No row names all the columns").wait_for()
    other.box("Or paste a table").fill(TABLE.replace(";", "\t"))
    other.box("Or paste a table").blur()
    assert "20 rows used." in other.wait_to_show(file="pasted table").text()
