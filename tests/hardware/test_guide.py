"""The pages' own sums, links and examples."""

import re

import pytest

from boardctl.basics import Button
from boardctl.config import Config, load_config
from boardctl.mock.board import MockBoard
from boardctl.mock.rig import Rig
from tests.hardware.pages import HARDWARE, read, table

EXAMPLES = {"mcp23017.toml": "MCP23017", "pcf8575.toml": "PCF8575"}


@pytest.mark.parametrize("extras", [True, False], ids=["with everything", "with switches alone"])
@pytest.mark.parametrize("name", EXAMPLES)
def test_a_game_is_read_on_each_example(tmp_path, name, extras):
    text = read(f"examples/{name}").replace("enabled = true", f"enabled = {str(extras).lower()}")
    (tmp_path / name).write_text(text, encoding="utf-8")
    config = load_config(tmp_path / name)
    assert config.i2c.mux is None
    assert [(chip.chip, chip.address) for chip in config.expanders] == [
        (EXAMPLES[name], address) for address in range(0x20, 0x24)
    ]
    moves = "e4 d5 exd5 Nf6 Nf3 Nxd5 Bc4 e6 O-O"
    with Rig(tmp_path / "data", config) as rig:
        rig.play(moves)
        assert rig.moves == moves


@pytest.mark.parametrize(("page", "count"), [("build.md", 12), ("pcb.md", 5)])
def test_every_step_ends_in_a_check(page, count):
    steps = re.findall(r"^## (\d+)\. (.*?)(?=^## |\Z)", read(page), re.MULTILINE | re.DOTALL)
    assert [int(number) for number, _ in steps] == list(range(1, count + 1))
    for _, step in steps:
        assert step.strip().split("\n\n")[-1].startswith("**Check:**")


def test_a_board_with_no_pieces_yet_passes_the_guides_checks_of_buttons_and_leds(tmp_path):
    board = MockBoard(Config())
    board.set_switches(0)
    with Rig(tmp_path, board=board) as rig:
        blue = {square // 8 + 1 for square, (r, g, b) in enumerate(board.leds) if b > max(r, g)}
        assert (blue, sum(map(any, board.leds))) == ({1, 2, 7, 8}, 32)
        pages = [board.display.tobytes()]
        for button in (Button.OK, Button.DOWN, Button.UP, Button.BACK):
            rig.press(button)
            pages.append(board.display.tobytes())
        assert [pages.index(page) for page in pages] == [0, 1, 2, 1, 0]
        assert board.sounds


def test_the_prices_add_up():
    *rows, total = table("parts.md", "Part")
    assert round(sum(float(row["Price"]) for row in rows)) == int(total["Price"].strip("*"))
    boards = sum(int(row["Estimated $"]) for row in table("pcb.md", "Step"))
    assert f"| ${boards} | ${total['Price'].strip('*')}," in read("README.md")


def test_each_page_and_drawing_says_that_nothing_was_built():
    pages = [page for kind in ("*.md", "*.svg", "pcb/*.md", "pcb/*.svg") for page in HARDWARE.glob(kind)]
    assert len(pages) > 20
    says = re.compile("(this revision has|these examples have) not been built", re.IGNORECASE)
    assert [page.name for page in pages if not says.search(read(page))] == []
