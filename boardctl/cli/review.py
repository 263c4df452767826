"""`boardctl review`: the moves on which a game turned."""

from __future__ import annotations

from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.cli.options import config_option, data_dir_option
from boardctl.coach.printout import printout
from boardctl.coach.review import check_fair_play, review_game
from boardctl.config import find_data_dir, load_config
from boardctl.pgn.export import players


@click.command("review")
@click.argument("game_id", metavar="[ID]", type=int, required=False)
@click.option("--pgn", is_flag=True, help="Print the game as annotated PGN instead.")
@data_dir_option
@config_option
def command(game_id: int | None, pgn: bool, data_dir: Path | None, config_file: Path | None) -> None:
    """Show where a game turned (the latest by default)."""
    config, store = load_config(config_file), Store(find_data_dir(data_dir))
    check_fair_play(store)
    game = store.get(game_id) if game_id is not None else store.last_played() or store.newest()
    if game is None:
        raise UserError(f"{store.data_dir}: there is no game to review")
    if not game.record.moves:
        raise UserError(f"game {game.id}: it has no moves to review")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"Reviewing game {game.id}")
        review = review_game(config, game, lambda done, total: bar.update(task, completed=done, total=total))
    if pgn:
        click.echo(review.pgn.encode(), nl=False)
        return
    white, black = players(game.record)
    click.echo(f"Game {game.id}: {white or 'White'} - {black or 'Black'}, {game.record.result}\n")
    output = Console()
    click.echo(printout(game.record, review, output.width, blocks=output.encoding.startswith("utf")))
