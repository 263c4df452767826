"""The template, measured from the files that a builder would print or cut."""

import math
import re
from itertools import product

import chess
import ezdxf
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from boardctl.config import Config
from hardware.sensing import hand_wired
from hardware.template import main
from tests.hardware.pages import HARDWARE, read, words_in

MM = 25.4 / 72


def draw(folder, *arguments):
    return CliRunner().invoke(main, [*arguments, "--out", str(folder)])


def circles(drawing, layer):
    found = drawing.modelspace().query(f"CIRCLE[layer=='{layer}']")
    return sorted(
        (round(each.dxf.center.x, 3), round(each.dxf.center.y, 3), each.dxf.radius) for each in found
    )


def boxes(page):
    """Left, bottom, width and height in mm of each outline on a page. Curves are circles."""
    points, curved = [], False
    for numbers, operator in page.get_contents().operations:
        if operator in (b"m", b"l", b"c"):
            points.append((float(numbers[-2]) * MM, float(numbers[-1]) * MM))
            curved = operator == b"c"
        elif operator == b"S":
            xs, ys = zip(*points, strict=True)
            yield curved, min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
            points = []


@pytest.mark.parametrize(
    ("size", "offset"), [(45, None), (57.15, None), (45, 12), (50, 9.5), (57.15, 7), (90, 9.5)]
)
def test_the_dxf_has_the_designs_reeds_or_one_off_centre_along_its_own_axis(tmp_path, size, offset):
    lone = ["--offset", str(offset)] if offset else []
    assert draw(tmp_path, "--square", str(size), *lone).exit_code == 0
    wanted = [(offset, 0)] if offset else hand_wired(size).reeds
    drawing = ezdxf.readfile(tmp_path / "template.dxf")
    assert drawing.units == ezdxf.units.MM
    assert not drawing.audit().has_errors
    centres = list(product([(n + 0.5) * size for n in range(8)], repeat=2))
    pockets, holes = circles(drawing, "POCKETS"), circles(drawing, "LED_HOLES")
    assert pockets == sorted(
        (round(x - across, 3), round(y + up, 3), 12.5) for x, y in centres for across, up in wanted
    )
    # From above, the guide's "7 mm from its left edge and its near edge".
    assert holes == [(round(x + size / 2 - 7, 3), round(y - size / 2 + 7, 3), 1.5) for x, y in centres]
    # An LED's 10 mm board needs solid wood to stick to.
    assert min(math.dist(hole[:2], pocket[:2]) for hole in holes for pocket in pockets) > 12.5 + 5
    reeds = drawing.modelspace().query("LWPOLYLINE[layer=='REEDS']")
    assert len(reeds) == 64 * len(wanted)
    for reed in reeds:
        xs, ys = zip(*reed.vertices(), strict=True)
        assert (max(xs) - min(xs), max(ys) - min(ys)) == pytest.approx((14, 2.2))


def test_the_labels_are_mirrored_and_agree_with_the_config():
    labels = {}
    for text in ezdxf.readfile(HARDWARE / "template.dxf").modelspace().query("TEXT"):
        x, y, _ = text.dxf.align_point
        labels.setdefault("hgfedcba"[int(x // 55)] + str(int(y // 55) + 1), []).append(text.dxf.text)
    config = Config()
    for chip, pin in product(config.expanders, range(16)):
        square = chip.squares[pin]
        name, led = chess.square_name(square), config.leds.order.index(square) + 1
        assert labels[name] == [name, f"Q{chip.channel} P{pin // 8}{pin % 8}", f"LED {led}"]


@pytest.mark.parametrize(("size", "paper"), [(45, "a4"), (57.15, "letter"), (62, "a4"), (90, "letter")])
def test_the_sheets_are_full_size_and_hold_every_square_once(tmp_path, size, paper):
    draw(tmp_path, "--square", str(size), "--paper", paper)
    names, squares = [], 0
    for page in PdfReader(tmp_path / "template.pdf").pages:
        width, height = page.mediabox.width * MM, page.mediabox.height * MM
        assert (round(width), round(height)) == {"a4": (210, 297), "letter": (216, 279)}[paper]
        names += re.findall(r"\b([a-h][1-8])\s*Q", page.extract_text())
        outlines = list(boxes(page))
        assert any(box[3:] == pytest.approx((100, 2), abs=0.02) for box in outlines)
        pockets = [(x + 12.5, y + 12.5) for curved, x, y, wide, _ in outlines if curved and wide > 24]
        for _, x, y, wide, high in outlines:
            assert min(x, y, width - x - wide, height - y - high) > 10
            if (wide, high) == pytest.approx((size, size), abs=0.02):
                squares += 1
                for across, up in hand_wired(size).reeds:
                    assert pytest.approx((x + size / 2 - across, y + size / 2 + up), abs=0.02) in pockets
    assert squares == len(names) == len(set(names)) == 64


def test_the_committed_template_is_drawn_from_todays_source(tmp_path):
    draw(tmp_path, "--square", "55")
    assert (tmp_path / "template.svg").read_text() == read("template.svg"), "run make -C hardware"
    fresh, kept = (PdfReader(folder / "template.pdf").pages for folder in (tmp_path, HARDWARE))
    assert [list(boxes(page)) for page in fresh] == [list(boxes(page)) for page in kept]


@pytest.mark.parametrize("typed", ["57.5", "57,5", "57.5mm", "57.5 MM"])
def test_a_size_may_be_typed_as_people_write_it(tmp_path, typed):
    draw(tmp_path, "--square", typed)
    assert "Squares 57.5 mm" in words_in((tmp_path / "template.svg").read_text())[-1]


@pytest.mark.parametrize("typed", ["2.25", "440", "nan", "big"])
def test_a_size_that_cannot_be_a_square_is_refused(tmp_path, typed):
    result = draw(tmp_path, "--square", typed)
    assert f"{typed} is not a length from 45 to 90 mm" in result.output
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").touch()
    assert f"cannot write {tmp_path}/taken" in draw(tmp_path / "taken", "--square", "55").output
