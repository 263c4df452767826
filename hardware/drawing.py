"""Flat shapes in millimetres, with y upwards, and how they are written as DXF and SVG."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from ezdxf import options, units  # type: ignore[attr-defined]
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new as new_dxf

from hardware.boards.design import Point

COLOURS = {
    "GRID": (0, 0, 0),
    "POCKETS": (0, 90, 200),
    "REEDS": (0, 130, 70),
    "LED_HOLES": (200, 0, 0),
    "CUT": (200, 0, 0),
    "HUB_HOLES": (200, 0, 0),
    "PARTS": (0, 90, 200),
    "HIDDEN": (130, 170, 220),
    "DIMENSIONS": (0, 130, 70),
    "FELT": (110, 195, 130),
    "MAYBE_FELT": (205, 235, 205),
    "MARKS": (0, 0, 0),
    "LABELS": (60, 60, 60),
}


@dataclass(frozen=True)
class Line:
    layer: str
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Circle:
    layer: str
    centre: Point
    diameter: float


@dataclass(frozen=True)
class Text:
    words: str
    foot: Point  # the middle of the baseline
    size: float = 3.2
    layer: str = "LABELS"


Shape = Line | Circle | Text


def rectangle(layer: str, centre: Point, width: float, height: float) -> Line:
    x, y = centre
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    return Line(layer, tuple((x + across * width / 2, y + up * height / 2) for across, up in corners))


def write_dxf(path: Path, shapes: Sequence[Shape]) -> None:
    options.write_fixed_meta_data_for_testing = True  # no dates, so the same drawing is the same file
    drawing = new_dxf("R2010", units=units.MM)
    for layer in sorted({shape.layer for shape in shapes}):
        colour = COLOURS[layer]
        # Black is left to the viewer, whose background may be black.
        if len(set(colour)) > 1:
            drawing.layers.add(layer).rgb = colour
        else:
            drawing.layers.add(layer)
    space = drawing.modelspace()
    for shape in shapes:
        on_layer = {"layer": shape.layer}
        if isinstance(shape, Line):
            closed = shape.points[0] == shape.points[-1]
            space.add_lwpolyline(shape.points[: -1 if closed else None], close=closed, dxfattribs=on_layer)
        elif isinstance(shape, Circle):
            space.add_circle(shape.centre, shape.diameter / 2, dxfattribs=on_layer)
        else:
            # DXF gives the height of a capital, not of the type.
            text = space.add_text(shape.words, height=shape.size * 0.7, dxfattribs=on_layer)
            text.set_placement(shape.foot, align=TextEntityAlignment.CENTER)
    drawing.saveas(path)


def write_svg(path: Path, shapes: Sequence[Shape], low: Point, high: Point) -> None:
    left, top, width, height = low[0], -high[1], high[0] - low[0], high[1] - low[1]
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", width=f"{width:g}mm")
    svg.attrib |= {"height": f"{height:g}mm", "viewBox": f"{left:g} {top:g} {width:g} {height:g}"}
    svg.attrib |= {
        "fill": "none",
        "stroke-width": "0.35",
        "font-family": "sans-serif",
        "text-anchor": "middle",
    }

    def add(tag: str, **values: str | float) -> ElementTree.Element:
        written = {key: value if isinstance(value, str) else f"{value:g}" for key, value in values.items()}
        return ElementTree.SubElement(
            svg, tag, {key.replace("_", "-"): text for key, text in written.items()}
        )

    add("rect", x=left, y=top, width=width, height=height, fill="white")
    for shape in shapes:
        colour = "#" + bytes(COLOURS[shape.layer]).hex()
        if isinstance(shape, Line):
            add("polyline", points=" ".join(f"{x:g},{-y:g}" for x, y in shape.points), stroke=colour)
        elif isinstance(shape, Circle):
            add("circle", cx=shape.centre[0], cy=-shape.centre[1], r=shape.diameter / 2, stroke=colour)
        else:
            add(
                "text", x=shape.foot[0], y=-shape.foot[1], font_size=shape.size, fill=colour
            ).text = shape.words
    ElementTree.indent(svg, "")
    ElementTree.ElementTree(svg).write(path, encoding="utf-8")


def length(least: float, most: float) -> Callable[[object], float]:
    def millimetres(typed: object) -> float:
        with contextlib.suppress(ValueError):
            if least <= (mm := float(str(typed).lower().removesuffix("mm").replace(",", "."))) <= most:
                return mm
        raise ValueError(f"{typed} is not a length from {least:g} to {most:g} mm")

    return millimetres
