"""Links that make a point, by title. Learning opens on the first."""

from sgdviz.interface.page import Preset

PRESETS = {
    "Adaline fits a line": Preset("model=adaline"),
    "The perceptron": Preset("model=perceptron&spread=1&rate=0.02&steps=500"),
    "Logistic regression": Preset("model=logistic"),
    "K-means and its local minima": Preset("model=kmeans"),
    "LVQ2 bends a boundary": Preset("model=lvq2"),
    "Penguins: Gentoo or not": Preset(
        "model=perceptron&data=penguins&positive=Gentoo&spread=1"
        "&features=flipper_length_mm,bill_depth_mm"
    ),
    "Penguins: three species": Preset("model=logistic&data=penguins"),
    "Four algorithms, one rule": Preset(
        "model=adaline&data=apart&schedule=constant&rate=0.05&spread=1&page.view=family"
    ),
    "One, a few or all examples": Preset("model=adaline&rows=1000&steps=4000&page.view=batches"),
    "Replacement or epochs": Preset("model=adaline&rows=20&steps=4000&page.view=order"),
    "A matrix gain": Preset(
        "model=adaline&data=penguins&features=flipper_length_mm,body_mass_g"
        "&label=bill_length_mm&bias=0&spread=2&batch=10&steps=300&page.run=6&page.view=gain"
    ),
    "Copies of the data": Preset(
        "model=adaline&data=plane&bias=0&rate=0.05&t0=10&copies=100&steps=30000"
        "&runs=25&page.view=redundancy"
    ),
    "Overfitting": Preset(
        "model=adaline&data=plane&dimensions=20&rows=24&rate=0.015&t0=3000&steps=5000"
        "&runs=30&page.view=overfitting"
    ),
}
