"""The colours of the window, the plots and the reports.

Blue and orange stay apart for colour-blind readers, and every ink can be read as text.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    paper: str
    ground: str  # Behind the cards.
    ink: str
    muted: str
    faint: str
    main: str  # What is right, and what can be pressed.
    mark: str  # What is wrong, and the point in view.
    vivid: tuple[str, str]  # The two above for pale tints, which would else look grey.
    alarm: str
    others: tuple[str, ...]

    def other(self, index: int) -> str:
        return self.others[index % len(self.others)]

    def tint(self, colour: str, strength: float) -> str:
        """Returns the paper, with some of a colour in it."""
        if strength < 0.6 and colour in (self.main, self.mark):
            colour = self.vivid[colour == self.mark]
        pairs = zip(bytes.fromhex(self.paper[1:]), bytes.fromhex(colour[1:]), strict=True)
        return "#" + bytes(round(a + (b - a) * strength) for a, b in pairs).hex()


def contrast(first: str, second: str) -> float:
    """Measures it as WCAG defines it: text needs 4.5."""

    def luminance(colour: str) -> float:
        shares = (channel / 255 for channel in bytes.fromhex(colour[1:]))
        red, green, blue = (
            s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares
        )
        return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


LIGHT = Palette(
    paper="#ffffff",
    ground="#f2f4f7",
    ink="#1c2430",
    muted="#5b6675",
    faint="#dde2e9",
    main="#0a68b0",
    mark="#b84900",
    vivid=("#1080e0", "#f56a00"),
    alarm="#b3261e",
    others=("#0a7d58", "#8250b4", "#8a6a00", "#b03a78"),
)
DARK = Palette(
    paper="#1e2228",
    ground="#14171b",
    ink="#e8ebef",
    muted="#a9b3c0",
    faint="#3a414b",
    main="#62b8f0",
    mark="#f79a4d",
    vivid=("#4aa8f0", "#f78a30"),
    alarm="#ff9d8f",
    others=("#2fc79b", "#c3a2f0", "#e3d34b", "#f09ac5"),
)
MONOCHROME = Palette(
    paper="#ffffff",
    ground="#f2f2f2",
    ink="#000000",
    muted="#333333",
    faint="#d9d9d9",
    main="#000000",
    mark="#707070",
    vivid=("#202020", "#909090"),
    alarm="#000000",
    others=("#505050", "#707070", "#303030", "#606060"),
)
