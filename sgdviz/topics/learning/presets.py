"""Links that make a point, by title. Each page opens on its first."""

LEARNING = {
    "Adaline fits a line": "model=adaline",
    "The perceptron": "model=perceptron&spread=1&rate=0.02&steps=500",
    "Logistic regression": "model=logistic",
    "K-means and its local minima": "model=kmeans",
    "LVQ2 bends a boundary": "model=lvq2",
    "Penguins: Gentoo or not": "model=perceptron&data=penguins&positive=Gentoo&spread=1"
    "&features=flipper_length_mm,bill_depth_mm",
    "Penguins: three species": "model=logistic&data=penguins",
    "Four algorithms, one rule": "model=adaline&data=apart&schedule=constant&rate=0.05&spread=1"
    "&page.view=family",
    "One, a few or all examples": "model=adaline&rows=1000&steps=4000&page.view=batches",
    "Replacement or epochs": "model=adaline&rows=20&steps=4000&page.view=order",
    "A matrix gain": "model=adaline&data=penguins&features=flipper_length_mm,body_mass_g"
    "&label=bill_length_mm&bias=0&spread=2&batch=10&steps=300&page.run=6&page.view=gain",
    "Copies of the data": "model=adaline&data=plane&bias=0&rate=0.05&t0=10&copies=100&steps=30000"
    "&runs=25&page.view=redundancy",
    "Overfitting": "model=adaline&data=plane&dimensions=20&rows=24&rate=0.015&t0=3000&steps=5000"
    "&runs=30&page.view=overfitting",
}
NETWORKS = {
    "XOR: noise against restarts": "model=mlp&beta=0.1&decay=0.003",
    "XOR without weight decay": "model=mlp&beta=0.1",
    "Parity of three bits": "model=mlp&data=parity&k=2&beta=0.1&decay=0.001",
    "Two moons": "model=mlp&data=moons&k=3&beta=0.1",
    "Bumps on two circles": "model=rbf&beta=0.1",
    "A curve from sigmoids": "model=mlp&data=wave&beta=0.1",
    "A curve from bumps": "model=rbf&data=wave&beta=0.1",
    "Weights that grow for ever": "model=mlp&k=3&rate=1&steps=6000&runs=25&decay=0.001&twist=0.05"
    "&page.view=saturation",
}
