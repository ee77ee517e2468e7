"""The rival of benchmarks/page.py: the page that a user would write with plain Streamlit."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

RUNS, PATHS = 2000, 50
if st.query_params.get("cost") == "himmelblau":
    start, rate, alpha, steps, size = (-0.27, -0.92), 0.002, 0.01, 1000, 5

    def cost(x, y):
        return (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2

    def gradient(x, y):
        a, b = x * x + y - 11, x + y * y - 7
        return np.array([4 * x * a + 2 * b, 2 * a + 4 * y * b])

else:
    start, rate, alpha, steps, size = (0.07,), 1e-4, 0.02, 1000, 0.5

    def cost(x):
        return x * np.sin(1 / x)

    def gradient(x):
        return np.array([np.sin(1 / x) - np.cos(1 / x) / x])


beta = st.slider("Noise size β", 0, 500, 50 if len(start) == 2 else 200)
generator = np.random.default_rng(0)
w = np.repeat(np.array(start)[:, None], RUNS, axis=1)
paths = np.empty((steps, len(start), PATHS))
for t in range(steps):
    w -= rate * (gradient(*w) + beta * np.exp(-alpha * t) * generator.standard_normal(w.shape))
    paths[t] = w[:, :PATHS]

figure = make_subplots(cols=2)
grid = np.linspace(-size, size, 200)
if len(start) == 2:
    figure.add_trace(go.Contour(x=grid, y=grid, z=np.log1p(cost(*np.meshgrid(grid, grid)))))
else:
    figure.add_trace(go.Scatter(x=grid, y=cost(grid)))
for path in paths.T:
    figure.add_trace(go.Scatter(x=path[0], y=path[1] if len(start) == 2 else cost(path[0])))
figure.add_trace(go.Histogram(x=w[0].clip(-size, size)), row=1, col=2)
st.plotly_chart(figure.update_layout(title=f"beta={beta}", showlegend=False))
