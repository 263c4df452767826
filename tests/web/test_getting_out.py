"""Downloads of part of the list, and the event of the games to come."""

import io
from urllib.parse import unquote

import chess.pgn
from playwright.sync_api import expect

from boardctl.archive import occasion
from boardctl.archive.store import Store
from tests.web.shelf import keep, record
from tests.web.visitor import PHONE


def test_a_download_holds_what_the_list_shows(served, tmp_path, visit):
    keep(tmp_path, record(1, white="Ann", black="Ben"), record(2, white="Cy", black="Di"))
    reader = visit(served, "games", **PHONE)
    reader.page.get_by_label("Search").fill("ann")
    text = reader.download("Download these")
    assert text.count("[Event ") == 1 and "Ann" in text
    reader.page.get_by_label("Search").fill("")
    reader.page.get_by_label("Not downloaded").check()
    expect(reader.page.get_by_role("link", name="Cy")).to_be_visible()
    expect(reader.page.get_by_role("link", name="Ann")).to_have_count(0)
    reader.fits()


def test_the_event_is_given_in_the_settings(served, tmp_path, visit):
    reader = visit(served, "settings", **PHONE)
    reader.page.get_by_label("Event").fill("Club night")
    reader.page.keyboard.press("Tab")
    expect(reader.page.get_by_text("Kept for the games to come.")).to_be_visible()
    assert occasion.given(Store(tmp_path)) == {"Event": "Club night", "Site": ""}


def test_the_lichess_link_carries_names_and_clocks(served, tmp_path, visit):
    keep(tmp_path, record(1, "e4 e5", white="Åse & Co", control="90+0", times=(5_399_000, 61_500)))
    reader = visit(served, "games/1", **PHONE)
    link = reader.page.get_by_role("link", name="Open in Lichess").get_attribute("href")
    game = chess.pgn.read_game(
        io.StringIO(unquote(link).partition("/pgn/")[2].replace("_", " ").replace("] e4", "]\n\ne4"))
    )
    assert (game.headers["White"], [node.clock() for node in game.mainline()]) == ("Åse & Co", [5399, 61])
    reader.fits()
