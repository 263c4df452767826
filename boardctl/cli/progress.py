"""A long command beside the running board."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

_NICENESS = 15


@contextmanager
def in_background(label: str) -> Iterator[Callable[[float], None]]:
    """The game gets the processor first. What it gives takes the share that is done, for a bar."""
    os.nice(_NICENESS)
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda share: None
        return
    with Progress(console=console, transient=True) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
