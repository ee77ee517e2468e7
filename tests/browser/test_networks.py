import io

import pandas as pd


def test_opens_on_xor_where_noise_helps_and_the_link_holds_it(visitor, new_visitor):
    visitor.open("networks").wait_to_show(model="mlp", data="xor", beta=0.1)
    assert "Langevin beats Batch" in visitor.verdict()
    visitor.toggle("Output layer has its own noise").wait_to_show(layered=1, output_beta=0.1)
    visitor.type("Output noise size β", 0).wait_to_show(output_beta=0)
    visitor.click_at("success", 0.7, 0.3).wait_to_show(page__method="batch")
    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert other.wait_to_show(output_beta=0).table("Methods") == visitor.table("Methods")


def test_a_short_link_shows_the_three_cures(visitor):
    visitor.open("networks?steps=600&runs=9&k=3&page.view=saturation").wait_to_show(model="mlp")
    sizes = [float(row["Median ‖w‖"]) for row in visitor.table("Cures")]
    assert len(sizes) == 4
    assert sizes[0] == max(sizes)


def test_the_exports_are_of_the_method_and_the_run_on_screen(visitor):
    visitor.open("networks?beta=0.1&steps=300&runs=300&page.method=batch&page.run=250")
    assert "Shown is run 250 (Batch)" in visitor.verdict()
    weights = pd.read_csv(io.BytesIO(visitor.download("Weights (CSV)")))
    assert list(weights) == list(visitor.table("Weights")[0])
    assert weights.columns[0] == "Batch, run 250"
    runs = pd.read_csv(io.BytesIO(visitor.download("Runs (CSV)")))
    assert list(runs.method.unique()) == [row["Method"] for row in visitor.table("Methods")]
