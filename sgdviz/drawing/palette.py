"""The one palette. Figures use the light colours; the player swaps in `DARK` on a dark page."""

#: After Okabe and Ito, and Tol: they stay apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#e08a00", "#009e73", "#cc6ba1", "#3aa8e0", "#d24a12", "#7a5fc0", "#8c8c1e")
INK = "#1f2937"
MUTED = "#5b6675"
#: For whatever is grouped together or beside the point.
GREY = "#98a2b0"
GRID = "#e6e9ee"
PAPER = "#ffffff"
ALARM = "#b3261e"
#: A landscape's ground, from low to high, and its contour lines.
LOW, HIGH, CONTOUR = "#b4c4d8", "#fbfcfe", "#8fa1b8"

DARK = {
    COLOURS[0]: "#4095e6",
    COLOURS[1]: "#f2a52b",
    COLOURS[2]: "#1fc294",
    COLOURS[3]: "#e68bbd",
    COLOURS[4]: "#8ad6fa",
    COLOURS[5]: "#f26b3a",
    COLOURS[6]: "#a58cf0",
    COLOURS[7]: "#c4c44a",
    INK: "#e8ecf2",
    MUTED: "#a9b3c1",
    GREY: "#778293",
    GRID: "#262e3b",
    PAPER: "#11161f",
    ALARM: "#ff8a80",
    LOW: "#0b0f16",
    HIGH: "#38455a",
    CONTOUR: "#55657e",
}
