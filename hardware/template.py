"""The drilling template, for any square size: a PDF to print, a DXF to cut, and an SVG to look at.

Everything is in millimetres and seen from below, as the builder sees it: White's edge is at the bottom,
so the a-file is on the right. y runs upwards from White's edge.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import chess
import click
from fpdf import FPDF

from boardctl.config import Config
from hardware.boards.design import UNBUILT, Point
from hardware.boards.dimensions import LED_HOLE, LED_INSET
from hardware.drawing import COLOURS, Circle, Line, Shape, Text, length, rectangle, write_dxf, write_svg
from hardware.sensing import hand_wired

BUILD = Config()
REED_MM = 14, 2.2  # the glass
POCKET_MM = 25  # the glass, with its leads bent 3 mm beyond each end
CROSS_MM = 2.5
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
MARGIN_MM = 12
HEAD_MM, FOOT_MM = 24, 22
RULER_MM = 100
POINTS_PER_MM = 72 / 25.4


def cross(centre: Point) -> Iterator[Line]:
    x, y = centre
    yield Line("MARKS", ((x - CROSS_MM, y), (x + CROSS_MM, y)))
    yield Line("MARKS", ((x, y - CROSS_MM), (x, y + CROSS_MM)))


def square_shapes(column: int, rank: int, size: float, reeds: Sequence[Point]) -> Iterator[Shape]:
    square = chess.square(7 - column, rank)
    x, y = (column + 0.5) * size, (rank + 0.5) * size
    led = x + size / 2 - LED_INSET, y - size / 2 + LED_INSET
    chip = next(chip for chip in BUILD.expanders if square in chip.squares)
    port, bit = divmod(chip.squares.index(square), 8)

    yield rectangle("GRID", (x, y), size, size)
    for across, up in reeds:
        reed = x - across, y + up
        yield Circle("POCKETS", reed, POCKET_MM)
        yield rectangle("REEDS", reed, *REED_MM)
        yield from cross(reed)
    yield Circle("LED_HOLES", led, LED_HOLE)
    yield from cross(led)
    yield Text(chess.square_name(square), (x + size / 2 - 7, y + size / 2 - 8), 6)
    yield Text(f"Q{chip.channel} P{port}{bit}", (x - size / 2 + 10, y + size / 2 - 6), 4)
    yield Text(f"LED {BUILD.leds.order.index(square) + 1}", (led[0] - 12, led[1] - 1.4), 4)


def shapes(columns: Sequence[int], ranks: Sequence[int], size: float, reeds: Sequence[Point]) -> list[Shape]:
    return [
        shape for rank in ranks for column in columns for shape in square_shapes(column, rank, size, reeds)
    ]


def whole_board(size: float, reeds: Sequence[Point]) -> list[Shape]:
    caption = f"White's edge, seen from BELOW. Squares {size:g} mm. {UNBUILT}"
    return [*shapes(range(8), range(8), size, reeds), Text(caption, (4 * size, -11), 6)]


def spans(room: float, size: float) -> list[range]:
    """The eight files or ranks, shared evenly among as few sheets as hold them in whole squares."""
    each = math.ceil(8 / math.ceil(8 / (room // size)))
    return [range(first, min(first + each, 8)) for first in range(0, 8, each)]


def write_pdf(path: Path, size: float, reeds: Sequence[Point], paper: str) -> None:
    width, height = PAPERS[paper]
    pdf = FPDF(unit="mm", format=(width, height))
    pdf.set_title(f"boardctl drilling template, {size:g} mm squares")
    pdf.set_line_width(0.2)
    across, up = spans(width - 2 * MARGIN_MM, size), spans(height - HEAD_MM - FOOT_MM, size)
    for ranks in up:
        for columns in across:
            pdf.add_page()
            low, high = chess.square(7 - columns[-1], ranks[0]), chess.square(7 - columns[0], ranks[-1])
            title = f"Sheet {pdf.page} of {len(across) * len(up)}: {chess.square_name(low)} to "
            title += f"{chess.square_name(high)}, for the UNDERSIDE. {size:g} mm squares."
            key = f"Large circle: {POCKET_MM} mm pocket, not through. Bar: a reed. "
            key += f"Small circle: {LED_HOLE} mm hole, through."
            ruler = height - FOOT_MM + 7
            furniture: list[Shape] = [
                Text(title, (width / 2, -15), 4.5),
                Text(key, (width / 2, -20.5)),
                Text(UNBUILT, (width / 2, -9.5)),
                rectangle("GRID", (MARGIN_MM + RULER_MM / 2, -ruler), RULER_MM, 2),
                Text(f"Print at 100%: this bar is {RULER_MM} mm.", (MARGIN_MM + RULER_MM + 35, -ruler - 1)),
            ]
            _print(pdf, furniture, (0, 0))
            origin = MARGIN_MM - columns.start * size, HEAD_MM + ranks.stop * size
            _print(pdf, shapes(columns, ranks, size, reeds), origin)
    pdf.output(str(path))


def _print(pdf: FPDF, printed: Sequence[Shape], origin: Point) -> None:
    def place(point: Point) -> Point:
        return origin[0] + point[0], origin[1] - point[1]

    for shape in printed:
        pdf.set_draw_color(COLOURS[shape.layer])
        if isinstance(shape, Line):
            pdf.polyline([place(point) for point in shape.points])
        elif isinstance(shape, Circle):
            pdf.circle(*place(shape.centre), radius=shape.diameter / 2)
        else:
            pdf.set_font("helvetica", size=shape.size * POINTS_PER_MM)
            x, y = place(shape.foot)
            pdf.text(x - pdf.get_string_width(shape.words) / 2, y, shape.words)


@click.command(help="Write template.pdf, template.dxf and template.svg.")
@click.option("--square", type=length(45, 90), required=True, help="A square's side.")
@click.option("--offset", type=length(7, 12), help="Draw only one reed a square, this far off centre.")
@click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)
@click.option("--out", type=click.Path(path_type=Path), default=".", show_default=True, help="The folder.")
def main(square: float, offset: float | None, paper: str, out: Path) -> None:
    # A lone reed moves along its own axis: moved sideways, it would stay where the magnet cannot close it.
    reeds = hand_wired(square).reeds if offset is None else [(offset, 0)]
    if square < 50:
        click.echo("Under 50 mm, a piece may close the next square's reed. Try two squares first.", err=True)
    try:
        out.mkdir(parents=True, exist_ok=True)
        write_pdf(out / "template.pdf", square, reeds, paper)
        write_dxf(out / "template.dxf", whole_board(square, reeds))
        write_svg(out / "template.svg", whole_board(square, reeds), (-5, -17), (8 * square + 5,) * 2)
    except OSError as error:
        raise click.ClickException(f"cannot write {error.filename or out}: {error.strerror}") from None
    click.echo(f"Wrote template.pdf, template.dxf and template.svg in {out.resolve()}")


if __name__ == "__main__":
    main()
