"""Linking an account, from the command line and from the page."""

import logging
import stat
import subprocess
import sys
from contextlib import closing

import chess
import pytest
from click.testing import CliRunner

from boardctl.cli import main
from boardctl.lichess.account import TOKEN_FILE, load_account
from boardctl.pgn.export import to_pgn
from tests.lichess.fake import TOKEN, FakeLichess
from tests.lichess.tables import OnlineFace, link, running
from tests.process import RunningBoard


@pytest.fixture
def lichess(config_file, tmp_path):
    options = ["--config", str(config_file), "--data-dir", str(tmp_path)]
    return lambda verb, typed="": CliRunner().invoke(main, ["lichess", verb, *options], input=typed)


@pytest.mark.parametrize("typed", [TOKEN, f' "{TOKEN}"\r\n', f"{TOKEN}\r\n".encode("utf-16")])
def test_login_and_logout(lichess, server, tmp_path, typed):
    assert lichess("login", typed).output == "Linked to player.\n"
    assert stat.S_IMODE((tmp_path / TOKEN_FILE).stat().st_mode) == 0o640
    assert TOKEN not in repr(load_account(tmp_path, server.url))
    assert lichess("logout").output == "Unlinked, and the token is revoked.\n"
    assert not server.tokens and not list(tmp_path.glob("*token*"))
    assert lichess("logout").output == "No account was linked.\n"


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("", "no token"),
        ("lip_mistyped", "does not know it"),
        ("lip_reader", "lacks the scope board:play"),
        ("my token is lip_abc", "expected one word"),
        ("x" * 100_000, "expected one word"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_token_gets_one_line_and_the_old_one_stays(lichess, server, tmp_path, typed, why):
    server.tokens["lip_reader"] = "email:read"
    link(tmp_path, server)
    result = lichess("login", typed)
    assert (result.exit_code, result.output.count("\n")) == (1, 1) and why in result.output
    assert load_account(tmp_path, server.url).token == TOKEN


def test_logout_needs_no_server(lichess, server, tmp_path):
    link(tmp_path, server)
    server.fail("token", 503)
    assert "could not be revoked" in lichess("logout").output
    assert not (tmp_path / TOKEN_FILE).exists()


def test_logout_warns_of_a_clock_that_runs_on(lichess, server, tmp_path, monkeypatch):
    link(tmp_path, server)
    with running(server, tmp_path) as rig:
        game = server.start_game()
        rig.wait_for(lambda view: view.record.link)
    warning = f"runs on. Finish it at {server.url}/{game.id}"
    with monkeypatch.context() as patch:
        patch.setattr("boardctl.cli.lichess._at_a_terminal", lambda: True)
        assert warning in lichess("logout", "n\n").output and load_account(tmp_path, server.url)
    assert warning in lichess("logout").output and not load_account(tmp_path, server.url)


def test_nobody_is_contacted_without_a_token_from_that_very_server(server, tmp_path):
    with closing(FakeLichess()) as other:
        link(tmp_path, other)
        with closing(OnlineFace().connect(server, tmp_path)) as face:
            (tmp_path / TOKEN_FILE).write_text("{")
            face.hears("damaged; link the account again")
            assert server.requests == other.requests == []
            link(tmp_path, server)
            face.until(lambda view: view.online.account and not view.faults)


def test_aiohttp_is_not_loaded_until_an_account_is_linked():
    check = "import sys, boardctl.lichess.companion, boardctl.cli.lichess; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_token_is_in_no_log_or_pgn(face, server, caplog):
    caplog.set_level(logging.DEBUG)
    game = face.join()
    server.fail("/move/", "dropped")
    face.exchange("e4 e5")
    pgn = to_pgn(face.table.stored_record())
    assert TOKEN not in caplog.text + pgn + repr(face.view) + " ".join(face.said)
    for tag in f'Site "{server.url}/{game.id}"', 'WhiteElo "1510"', 'BlackElo "1620"', 'Black "Rival"':
        assert f"[{tag}]" in pgn
    assert "program" not in pgn


def test_the_page_links_an_account_and_starts_a_game(browser, server, config_file, tmp_path):
    from playwright.sync_api import expect

    from tests.web.visitor import PHONE, Visitor

    with RunningBoard(tmp_path / "data", "--config", config_file) as board:
        visitor = Visitor(browser, board.port, "settings", **PHONE)
        page = visitor.page
        assert server.requests == []
        visitor.press("Link an account")
        page.get_by_role("link", name="Cancel").click()
        expect(page.locator("#toast")).to_have_text("Lichess gave no permission, so nothing has changed.")
        page.goto(f"http://{visitor.origin}/?code=liu_1&state=guessed")
        expect(page.locator("#toast")).to_contain_text("did not begin that sign-in")
        visitor.was_refused(403)
        visitor.go("settings")
        visitor.press("Link an account")
        page.get_by_role("link", name="Authorize").click()
        expect(page.locator("#toast")).to_contain_text("Linked to player")
        assert "code" not in page.url

        board.until(lambda _: server.streaming and not board.ask("GET", "/api/lichess")["trouble"])
        visitor.press("Lichess")
        visitor.press("Challenge a player")
        page.get_by_label("Their name on Lichess").fill("Rival")
        visitor.confirm("Challenge")
        expect(visitor.status).to_contain_text("Rival, 15+10 casual")
        board.until(lambda _: server.challenges)
        visitor.press("Lichess")
        expect(visitor.dialog).to_be_visible()
        game = server.answer(*server.challenges, "accept")
        expect(visitor.status).to_contain_text("You play White")
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.get_by_text("s for your first move")).to_be_visible()
        board.play("e4")
        board.until(lambda _: game.moves == [chess.Move.from_uci("e2e4")])
        server.move(game, "c5")
        expect(visitor.status).to_contain_text("c7→c5")
        expect(page.get_by_text("s for your first move")).to_be_hidden()

        assert "s3cret" not in str([board.state(), board.ask("GET", "/api/lichess")])
        visitor.go("games/1")
        expect(page.get_by_text("Played on Lichess, with ratings of 1510 and 1620.")).to_be_visible()
        visitor.go("games")
        expect(page.locator(".games .tag")).to_have_text(["Lichess"])
        visitor.go("settings")
        visitor.press("Unlink")
        expect(visitor.dialog).to_contain_text("The clock of the game on the board runs on")
        visitor.confirm("Unlink")
        assert list(server.tokens) == [TOKEN]
        assert visitor.errors == [] and all(url.startswith(server.url) for url in visitor.elsewhere)
        visitor.context.close()
