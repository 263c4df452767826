from dataclasses import replace

from click.testing import CliRunner

from boardctl.archive.store import Store
from boardctl.cli import name
from boardctl.config import Config
from boardctl.web import games, limits
from tests.archive.shelf import load
from tests.web.shelf import keep, record


def test_games_are_paged_and_searched(served):
    keep(served.data_dir, *(record(n, white="Mum" if n % 2 else "100%") for n in range(1, 6)))

    def ids(query):
        page = served.get(f"/api/games?{query}").json
        return page["total"], [game["id"] for game in page["games"]]

    assert ids("limit=2&offset=1") == (5, [4, 3])
    assert ids("search=mum") == (3, [5, 3, 1])
    assert ids("search=%25") == (2, [4, 2])
    assert ids("search=%27%20OR%201--") == (0, [])
    assert served.get("/api/games?limit=many").refuses(400, "limit")


def test_a_missing_game_or_trace_is_a_404(served):
    assert served.get("/api/games/current").status == 404
    keep(served.data_dir, record(1))
    for path in ("2", "2.pgn", "2/review", "1/case", "9" * 30):
        assert served.get(f"/api/games/{path}").status == 404
    assert served.ask("DELETE", "/api/games/2").status == 404


def test_renaming_the_game_in_play_renames_it_on_the_board_too(served):
    served.play("e4")
    keep(served.data_dir, served.view.record)
    assert served.ask("PATCH", "/api/games/1", {"black": "Dad"}).json["black"] == "Dad"
    assert served.view.record.black == "Dad"


def test_the_game_in_play_cannot_be_deleted(served):
    served.play("e4")
    keep(served.data_dir, served.view.record)
    assert served.ask("DELETE", "/api/games/1").refuses(409, "still being played")


def test_an_upload_keeps_the_good_games_and_places_the_bad(served):
    pgn = '[White "Zoë"]\r\r1. e4 e5 2. Sf3 *\r\r[White "B"]\r\r1. e4 e4 *\r'.encode("utf-16")
    result = served.ask("POST", "/api/games", pgn).lines[-1]["result"]
    assert (result["added"], result["failed"]) == (1, 1)
    assert result["problems"][0].lower().startswith("game 2, line 7")
    everything = served.get("/api/games.pgn").text
    assert '[White "Zoë"]' in everything and "2. Nf3" in everything


def test_an_upload_says_what_encoding_it_assumed_and_takes_another(served):
    pgn = '[White "Пётр"]\n\n1. e4 *\n'.encode("cp1251")
    result = served.ask("POST", "/api/games", pgn).lines[-1]["result"]
    assert result["assumed"] and "Windows-1252" in result["problems"][0]
    result = served.ask("POST", "/api/games?encoding=cp1251", pgn).lines[-1]["result"]
    assert (result["added"], result["corrected"], result["problems"]) == (0, 1, [])
    assert '[White "Пётр"]' in served.get("/api/games.pgn").text
    assert "encoding 'x' is not known" in served.ask("POST", "/api/games?encoding=x", pgn).text


def test_a_review_without_an_engine_says_so(serve, tmp_path):
    config = Config()
    served = serve(config=replace(config, engine=replace(config.engine, command=(str(tmp_path / "gone"),))))
    keep(tmp_path, record(1))
    assert "gone" in served.get("/api/games/1/review").lines[-1]["error"]


def test_deleting_the_game_just_finished_takes_it_off_the_board(served):
    served.play("f3 e5 g4 Qh4")
    keep(served.data_dir, served.view.record)
    assert served.ask("DELETE", "/api/games/1").status == 200
    assert served.moves == ""
    keep(served.data_dir, *served.filed)
    assert served.get("/api/games").json["total"] == 0


def test_names_from_the_command_line_reach_the_game_on_the_board_and_no_other(served):
    served.play("e4")
    keep(served.data_dir, record("earlier"), served.view.record)
    for arguments in ("--white", "Zoë"), ("1", "--white", "Ann"):
        assert CliRunner().invoke(name.command, ["--data-dir", served.data_dir, *arguments]).exit_code == 0
    assert '[White "Zoë"]' in served.get("/api/game.pgn").text


def test_comments_stay_with_their_moves_in_a_game_where_a_side_passes(served):
    load(Store(served.data_dir), "1. e4 {one} -- 2. d4 {two} e6 3. c4 {three} -- {four} *")
    game = served.get("/api/games/1").json
    assert (game["sans"], game["comments"]) == (["d4", "e6", "c4"], {"1": "two", "3": "three"})


def test_a_name_in_another_encoding_than_the_terminals_is_refused(tmp_path):
    keep(tmp_path, record(1))
    outcome = CliRunner().invoke(name.command, ["--data-dir", tmp_path, "--white", "Zo\udceb"])
    assert "encoding" in str(outcome.exception)
    assert Store(tmp_path).get(1).record.white == ""


def test_renaming_one_side_leaves_the_other_as_another_device_set_it(served):
    served.play("e4")
    keep(served.data_dir, record("earlier"), served.view.record)
    served.ask("PATCH", "/api/game", {"white": "Mum"})  # not yet saved
    served.ask("PATCH", "/api/games/2", {"black": "Dad"})
    assert (served.view.record.white, served.view.record.black) == ("Mum", "Dad")
    assert served.ask("PATCH", "/api/game", {"black": "Cy"}).json == {"white": "Mum", "black": "Cy"}
    served.ask("PATCH", "/api/games/1", {"white": "Ann"})
    assert served.ask("PATCH", "/api/games/1", {"black": "Ben"}).json["white"] == "Ann"
    assert served.view.record.white == "Mum"


def test_names_are_cleaned_on_their_way_to_the_board(served):
    served.command("name-players", white="A\u202enn\x07\x1b", black=" Ben\r\nLee\u200b")
    assert (served.view.record.white, served.view.record.black) == ("Ann", "Ben Lee")


def test_a_result_is_set_later_and_the_ratings_follow(served):
    served.play("d4")
    keep(served.data_dir, record("a", "e4 e5", white="Ann", black="Ben"), served.view.record)
    listed = served.get("/api/games").json["games"][1]
    assert (listed["shelved"], listed["unrated"]) == (True, "It has no result")
    changed = served.ask("PATCH", "/api/games/1", {"result": "0-1"}).json
    assert changed == {"white": "Ann", "black": "Ben", "result": "0-1", "unrated": ""}
    assert served.get("/api/games/1").json["unrated"] == ""
    assert served.get("/api/ratings").json["players"][0]["name"] == "Ben"
    assert served.ask("PATCH", "/api/games/1", {"result": "2-0"}).refuses(400, "result")
    assert served.ask("PATCH", "/api/games/2", {"result": "1-0"}).refuses(409, "still being played")


def test_the_ratings_hold_only_the_latest_players_and_games(served, monkeypatch):
    pairs = [("Cy", "Di"), *[("Ann", "Ben")] * 3]
    keep(served.data_dir, *(record(n, white=white, black=black) for n, (white, black) in enumerate(pairs)))
    monkeypatch.setattr(limits, "RATED_PLAYERS", 2)
    monkeypatch.setattr(limits, "RATING_POINTS", 2)
    table = served.get("/api/ratings").json
    ann, ben = table["players"]
    assert (table["total"], ann["games"], ann["before"], ben["before"]) == (4, 3, 1040, 960)
    assert [point["game"] for point in ann["history"]] == [3, 4]


def test_a_game_with_very_many_variations_is_parsed_in_another_process(served, monkeypatch):
    load(Store(served.data_dir), "1. e4 " + "(1. d4) " * 2500 + "e5 *")
    monkeypatch.setattr(games, "game_json", None)
    game = served.get("/api/games/1").json
    assert (game["sans"], len(game["lines"])) == (["e4", "e5"], 2501)


def test_an_online_game_is_neither_reviewed_nor_given_a_result_before_its_end(served):
    keep(served.data_dir, record("a", "e4", link="http://localhost/abc", ratings=(1500, 0)))
    game = served.get("/api/games/1").json
    assert (game["link"], game["ratings"]) == ("http://localhost/abc", [1500, 0])
    assert served.get("/api/games/1/review").refuses(409, "online")
    assert served.ask("PATCH", "/api/games/1", {"result": "1-0"}).refuses(409, "online")
