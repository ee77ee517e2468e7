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
#: A landscape's ground, from low to high. It gets steadily lighter, and has none of the hues above.
GROUND = ("#3b3050", "#75607c", "#b09a9f", "#e2d2bf", "#fffaec")
CONTOUR = "#3b305059"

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
    **dict(zip(GROUND, ("#06050c", "#211b33", "#453a55", "#726476", "#a79a99"), strict=True)),
    CONTOUR: "#e2d2bf38",
}
