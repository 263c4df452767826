from __future__ import annotations

import signal
from dataclasses import replace
from pathlib import Path

import click

from boardctl.basics import Millis
from boardctl.cli.options import clock_option, config_option, data_dir_option, mock_option


@click.command()
@config_option
@clock_option
@data_dir_option
@mock_option
@click.option("--host", metavar="ADDRESS", help="Where the page listens; 0.0.0.0 is the whole network.")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="The page's port; 0 picks a free one."
)
@click.option("--dgt", type=click.Path(path_type=Path), metavar="PATH", help="Act as a DGT board there.")
def command(
    config_file: Path | None,
    clock: str | None,
    data_dir: Path | None,
    mock: bool,
    host: str | None,
    port: int | None,
    dgt: Path | None,
) -> None:
    """Follow the games on the board, and serve its page."""
    from boardctl.config import find_data_dir, load_config
    from boardctl.runtime.app import App
    from boardctl.runtime.assembly import assemble
    from boardctl.service import Notifier

    config, data_dir = load_config(config_file), find_data_dir(data_dir)
    typed = bool(host) or port is not None
    web = replace(config.web, host=host or config.web.host, port=config.web.port if port is None else port)
    config = replace(config, web=replace(web, enabled=web.enabled or typed))
    overrides = {} if clock is None else {"clock": clock}
    notifier = Notifier()
    head_start = click.get_current_context().obj

    def on_playing(app: App) -> None:
        for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
            signal.signal(number, lambda *_: app.stop())
        notifier.ready()

    with assemble(
        config,
        data_dir,
        overrides,
        mock=mock,
        dgt=dgt,
        needs_page=mock or typed,
        head_start=head_start,
        on_playing=on_playing,
        on_turn=notifier.alive,
    ) as running:
        app = running.app
        click.echo(f"{'A simulated board' if mock else 'The board'} is running. Games go to {data_dir}")
        if running.web:
            click.echo(f"Open {running.web.address}")

        def on_turn(now: Millis) -> None:
            notifier.alive(now)
            if running.web:
                app.tell(running.web.for_display)

        app.run(on_turn)
        notifier.stopping()
