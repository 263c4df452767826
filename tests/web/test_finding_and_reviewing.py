"""The list of games and a game's review, on a phone."""

from playwright.sync_api import expect

from boardctl.archive.store import Store
from tests.archive.shelf import load
from tests.process import RunningBoard
from tests.programs import need
from tests.web.shelf import keep, record
from tests.web.visitor import PHONE

MANY_MISTAKES = "e4 e5 Ba6 Nc6 Qh5 Nf6 a3 h6 Qxh6 d6 Qg5"


def test_each_remark_is_seen_with_its_board_and_back_returns_to_it(tmp_path, visit):
    need("stockfish")
    keep(tmp_path, record(1, MANY_MISTAKES, result="0-1"))
    with RunningBoard(tmp_path) as running:
        player = visit(running, "games/1", **PHONE)
        remarks = player.page.get_by_role("region", name="Review").get_by_role("listitem")
        player.press("Review")
        player.sees(player.board, remarks.first)
        assert remarks.count() > 2
        for remark in remarks.all():
            remark.get_by_role("button").first.tap()
            remark.evaluate("item => item.scrollIntoView({block: 'nearest'})")
            player.sees(player.board, remark)
            board = player.board.bounding_box()
            assert remark.bounding_box()["y"] >= board["y"] + board["height"]
        assert player.fits()

        player.button("Try again").last.tap()
        expect(player.button("Do it for me")).to_be_visible()
        player.page.go_back()
        expect(remarks.last).to_have_class("current")
        player.sees(player.board, remarks.last)


def test_the_households_games_are_one_tap_away_after_an_import(served, visit):
    keep(served.data_dir, record(1, white="Mum", black="Dad"), record(2, white="Ann", black="Dad"))
    load(
        Store(served.data_dir), "".join(f'[White "Mum {n}"][Date "2019.05.02"] 1. d4 *\n' for n in range(25))
    )
    player = visit(served, "games", locale="pl-PL", **PHONE)
    rows, search = player.page.locator(".games a"), player.page.get_by_role("searchbox")
    search.fill(rows.first.locator(".date").inner_text())
    expect(player.page.locator(".pager")).to_contain_text("of 25 games")
    search.fill("")
    player.page.get_by_role("radio", name="Played here").check()
    expect(rows).to_contain_text(["Ann – Dad", "Mum – Dad"])
    search.fill("mum")
    expect(rows).to_have_count(1)
    assert player.fits()
