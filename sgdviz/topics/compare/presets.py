"""Links that make a point, by title. Compare opens on the first."""

from sgdviz.interface.page import Preset

PRESETS = {
    "Hassoun's Figure 8.1.3": Preset(
        "cost=hassoun&beta=50&vs2.beta=200",
        "The same noise at two sizes: the quiet run stops at 0.092, the loud one reaches 0.223.",
    ),
    "A race down a ravine": Preset(
        "cost=ravine&p.k=60&rate=0.03&steps=150&vs2.optimizer=momentum&vs2.momentum=0.7"
        "&vs2.rate=0.03&vs3.optimizer=adam&vs3.rate=0.2",
        "Plain descent zigzags; momentum gathers speed along the floor; Adam evens out the slopes.",
    ),
    "Constant or decaying rate": Preset(
        "cost=bowl-examples&rate=0.2&steps=1000&vs2.schedule=power&vs2.t0=10",
        "Each step sees one example. A constant rate hovers for ever; a decaying one closes in.",
    ),
    "Conditioning": Preset(
        "cost=ravine&p.k=4&rate=0.4&steps=400&vs2.p.k=50&vs2.rate=0.0392",
        "Each has its best rate. The steps that descent needs grow with the condition number.",
    ),
    "Descent, heavy ball and Nesterov": Preset(
        "cost=ravine&p.k=100&rate=0.019802&steps=500&vs2.optimizer=momentum&vs2.rate=0.0330579"
        "&vs2.momentum=0.669421&vs3.optimizer=nesterov&vs3.rate=0.01&vs3.momentum=0.818182",
        "At their best, descent needs steps in proportion to κ, and momentum to √κ.",
    ),
    "Line search, BFGS and Newton": Preset(
        "cost=rosenbrock&start=-1.2,1&optimizer=armijo&rate=1&steps=60&runs=10"
        "&vs2.optimizer=bfgs&vs3.optimizer=newton",
        "Newton is given the curvature, BFGS learns it, and a line search goes without.",
    ),
    "Newton and the saddle": Preset(
        "cost=saddle&start=-1.5,0.3&beta=0&rate=0.2&steps=60&vs2.optimizer=newton&vs2.rate=0.5",
        "Descent slides off the saddle. Newton's method looks for level ground, and finds it.",
    ),
    "Adam's family": Preset(
        "cost=tilted-ravine&optimizer=adam&rate=0.1&steps=400&vs2.optimizer=amsgrad"
        "&vs3.optimizer=nadam&vs4.optimizer=radam&vs4.rate=0.018"
        "&vs5.optimizer=lion&vs5.rate=0.05",
        "These rates are only guesses. Tune each variant's rate before you call a winner.",
    ),
    "Batch sizes": Preset(
        "cost=bowl-examples&rate=0.1&steps=300&batch=1&vs2.batch=4&vs3.batch=16",
        "Four times the batch gives a quarter of the floor, for four times the evaluations.",
    ),
    "Four schedules": Preset(
        "cost=bowl-examples&rate=0.2&steps=1000&vs2.schedule=power&vs2.t0=10"
        "&vs3.schedule=cosine&vs3.period=1000&vs4.schedule=formula&vs4.factor=1/sqrt(1%2Bt/10)",
        "The floor follows the rate down, for as long as the runs can keep up with it.",
    ),
    "Averaging": Preset(
        "cost=bowl-examples&rate=0.3&steps=2000&vs2.average=1",
        "The very same steps. Their mean goes on closing in, where the last one only hovers.",
    ),
    "Variance reduction": Preset(
        "cost=two-slopes&vs2.optimizer=svrg",
        "SVRG cancels the examples' disagreement, so a constant rate has no floor.",
    ),
}
