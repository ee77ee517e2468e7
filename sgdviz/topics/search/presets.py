"""Links that make a point, by title. Global search opens on the first."""

from sgdviz.interface.page import Preset

# Its slopes curve enough to close a cycle well away from the edges.
_HILLS = "cost=sin(x%2B2y)%2Bsin(x*y)%2B(x^2%2By^2)/20&view=-4,4,-3,3&start=3.4,0.9"
PRESETS = {
    "A valley behind every hill": Preset("cost=hassoun&view=0.05,0.5"),
    "Nine wells in a row": Preset("cost=gramacy-lee"),
    "Endless minima": Preset("cost=hassoun"),
    "Caught in a cycle": Preset(f"{_HILLS}&page.nudge=fixed&page.angle=160"),
    "The remedy: random nudges": Preset(f"{_HILLS}&page.budget=1000"),
    "Tunneling along a line": Preset("cost=gramacy-lee&start=2.3&page.method=tunneling"),
    "Tunneling under 121 dimples": Preset(
        "cost=rastrigin&start=4.3,-3.2&page.method=tunneling&page.budget=1000"
    ),
    "Just start again": Preset("cost=six-hump-camel&page.method=multistart&page.budget=500"),
}
