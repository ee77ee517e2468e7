"""Links that make a point, by title. Tune opens on the first."""

from sgdviz.interface.page import Preset

TRADE_OFF = (
    "Noise that fades slowly has longer to find the deepest well, but runs take longer to settle."
)
PRESETS = {
    "Hassoun's α against β": Preset("cost=hassoun&steps=2500&page.x=alpha&page.y=beta", TRADE_OFF),
    "Double well: α against β": Preset(
        "cost=double-well&steps=3000&alpha=0.01&beta=15&page.x=alpha&page.y=beta",
        "Too little noise never crosses the ridge, and noise that fades fast leaves it to chance.",
    ),
    "Rate against noise": Preset(
        "cost=double-well&alpha=0.01&page.x=rate&page.x_range=0.001,0.1&page.y=beta",
        "The temperature is εβ²/2, so a larger rate needs less noise to cross the same ridge.",
    ),
    "Rate against momentum": Preset(
        "cost=ravine&optimizer=momentum&rate=0.02&steps=1000&page.runs=10"
        "&page.x=rate&page.x_range=0.003,0.3&page.y=momentum&page.y_range=0,0.9",
        "In a ravine, momentum settles sooner and bears a larger rate, until it overshoots.",
    ),
    "Speed: rate against momentum": Preset(
        "cost=ravine&optimizer=momentum&rate=0.02&steps=300&page.runs=10&page.map=speed"
        "&page.x=rate&page.x_range=0.01,0.3&page.y=momentum&page.y_range=0,0.9",
        "The fastest settings lie close to the edge beyond which runs diverge.",
    ),
    "Speed: rate against batch": Preset(
        "cost=bowl-examples&steps=200&page.map=speed&page.tolerance=0.01&page.size=12&page.runs=100"
        "&page.x=rate&page.x_range=0.005,1&page.y=batch&page.y_range=1,32",
        "A larger batch lowers the noise floor, and so allows a larger rate.",
    ),
}
