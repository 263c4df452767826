"""Sets on the page."""

from playwright.sync_api import expect

from tests.coach.files import PUZZLES, REPERTOIRE
from tests.web.visitor import PHONE


def test_a_file_becomes_a_set_and_is_started_on_the_board(running, visit):
    player = visit(running, "sets", **PHONE)
    page = player.page
    for name, text in ("Openings.pgn", REPERTOIRE), ("lichess.csv", PUZZLES):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        page.get_by_label("File for a set").set_input_files(file)
        if text is PUZZLES:
            player.dialog.get_by_label("Themes").fill("fork")
        player.confirm("Add")
        expect(page.get_by_text(f"{name}: the set")).to_be_visible()
    expect(page.get_by_role("region", name="Puzzles fork")).to_contain_text("1 line")
    player.fits()
    player.button("Remove", page.get_by_role("region", name="Puzzles fork")).click()
    player.confirm("Remove")
    expect(page.get_by_role("region", name="Puzzles fork")).to_have_count(0)
    player.press("Train")
    player.dialog.get_by_label("Who trains?").fill("Al")
    player.dialog.get_by_label("Black").check()
    player.confirm("Start")
    running.until(lambda state: state["partner"] == {"kind": "set", "name": "Openings", "plays": ["white"]})
