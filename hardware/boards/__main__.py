from __future__ import annotations

import shutil
import subprocess
import tempfile
from pathlib import Path

import click

from hardware.boards import figures
from hardware.boards.case import Case
from hardware.boards.circuit import schematic
from hardware.boards.dimensions import Grid
from hardware.boards.hub import hub
from hardware.boards.pictures import draw_sides
from hardware.boards.quadrant import quadrant
from hardware.boards.saved import SavedBoard
from hardware.boards.symbols import write_pinouts
from hardware.drawing import length

KICAD_PYTHON = "/usr/bin/python3"
ROOT = Path(__file__).parents[2]


def generate(square: float, folder: Path) -> None:
    if subprocess.run(
        [KICAD_PYTHON, "-m", "hardware.boards.kicad", str(square), folder], cwd=ROOT
    ).returncode:
        raise click.ClickException("the boards failed, so nothing was written")
    saved = (SavedBoard(folder / f"{name}.kicad_pcb") for name in ("hub", "quadrant"))
    calculated = figures.figures(square, *saved)
    if failed := [figure.row() for figure in calculated if figure.margin < 1]:
        raise click.ClickException(f"past its limit, so nothing was written: {failed[0]}")
    (folder / "margins.md").write_text(figures.page(square, calculated), encoding="utf-8")
    (folder / "sensing.json").write_text(Grid(square).sensing.json(), encoding="utf-8")
    for design in (hub(), quadrant(Grid(square))):
        (folder / f"{design.name}-schematic.svg").write_bytes(schematic(design))
        draw_sides(folder / f"{design.name}-gerbers.zip", folder / design.name)
    Case(Grid(square)).write(folder)
    write_pinouts(folder / "kicad-pinouts.json")


@click.command(help="Write the circuit boards, what is needed to order them, and the case.")
# Smaller squares feel their neighbours' magnets, and larger ones outgrow the cables.
@click.option("--square", type=length(50, 65), required=True, help="A square's side.")
@click.option("--out", type=click.Path(path_type=Path), required=True, help="The folder.")
def main(square: float, out: Path) -> None:
    try:
        # Files that failed a check must never lie where someone might order them.
        with tempfile.TemporaryDirectory() as folder:
            generate(square, Path(folder))
            out.mkdir(parents=True, exist_ok=True)
            for file in Path(folder).iterdir():
                shutil.copyfile(file, out / file.name)
    except OSError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Wrote the boards and the case in {out.resolve()}")


main()
