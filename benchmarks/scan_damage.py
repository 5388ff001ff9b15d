"""What happens to paper and in scanners. Each function marks a page's picture at a point, given in pixels."""

from collections.abc import Callable
from random import Random

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]
DPI = 200
MM = DPI / 25.4


def white_streak(page: Image.Image, at: Point, rng: Random) -> None:
    """A worn drum leaves a line unprinted from the top of the page to the bottom."""
    ImageDraw.Draw(page).rectangle((at[0], 0, at[0] + rng.uniform(0.3, 0.9) * MM, page.height), 255)


def black_streak(page: Image.Image, at: Point, rng: Random) -> None:
    """Dust on a scanner's glass draws a line down the page."""
    ImageDraw.Draw(page).rectangle((at[0], 0, at[0] + rng.uniform(0.1, 0.4) * MM, page.height), rng.randint(0, 120))


def punched_hole(page: Image.Image, at: Point, rng: Random) -> None:
    """The hole ends at the point. It shows the scanner's lid, which is white or black."""
    ImageDraw.Draw(page).ellipse((at[0] - 6 * MM, at[1] - 3 * MM, at[0], at[1] + 3 * MM), rng.choice((255, 255, 20)))


def stamp(page: Image.Image, at: Point, rng: Random) -> None:
    ink = Image.new("L", (round(45 * MM), round(16 * MM)))
    pen = ImageDraw.Draw(ink)
    pen.rectangle((0, 0, ink.width - 1, ink.height - 1), outline=200, width=4)
    pen.text((3 * MM, 2 * MM), f"RECEIVED\n{rng.randint(1, 28)} MAY 2031", 200, ImageFont.load_default(5 * MM))
    ink = ink.rotate(rng.uniform(-25, 25), Image.Resampling.BICUBIC, expand=True)
    page.paste(rng.randint(40, 140), (round(at[0] - ink.width / 2), round(at[1] - ink.height / 2)), ink)


SCAN_DAMAGES: tuple[Callable[[Image.Image, Point, Random], None], ...] = (
    white_streak,
    black_streak,
    punched_hole,
    stamp,
)
