"""The commands. Each lives in a module that is imported only when it is used: a Pi Zero is slow."""

from __future__ import annotations

import importlib
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from boardctl.basics import UserError

# Each module holds a click command named `command`.
_MODULES = {
    "run": "run",
    "demo": "demo",
    "games": "games",
    "export": "export",
    "import": "import_games",
    "sets": "sets",
    "backup": "backup",
    "restore": "restore",
    "name": "name",
    "result": "result",
    "event": "event",
    "edit": "edit",
    "review": "review",
    "ratings": "ratings",
    "pair": "pair",
    "lichess": "lichess",
    "config": "config",
    "calibrate": "calibrate",
    "doctor": "doctor",
    "replay": "replay",
    "accuracy": "accuracy",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_line(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line(ctx):
            return super().invoke(ctx)


@contextmanager
def _one_line(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        click.echo(
            f"boardctl: {error.format_message()} See `{(error.ctx or ctx).command_path} --help`.", err=True
        )
        ctx.exit(error.exit_code)
    except UserError as error:
        click.echo(f"boardctl: {error}", err=True)
        ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="boardctl")
def main() -> None:
    """Turn a wooden chessboard into an electronic one."""
    # A name in another script must not stop a listing on a terminal that cannot show it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
