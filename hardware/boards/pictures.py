"""Pictures of both sides of a board. gerbv draws them from the zip, so they show what would be made."""

from __future__ import annotations

import subprocess
import tempfile
import zipfile
from itertools import combinations_with_replacement
from pathlib import Path

from PIL import Image, ImageColor, ImageOps

WIDTH = 1400
BACKGROUND = "#0c3018"
# From the top down.
COLOURS = {
    "*.drl": "#000000",
    "*-Edge_Cuts.*": "#ffff00",
    "*-{side}_Silk*": "#ffffff",
    "*-{side}_Mask.*": "#d8b060",
    "*-{side}_Cu.*": "#2e8b4a",
}


def palette() -> Image.Image:
    """Every layer's colour, and blends for the edges. One that is chosen by area loses the holes."""
    colours = [ImageColor.getrgb(each) for each in (BACKGROUND, *COLOURS.values())]
    blends = [zip(*pair, strict=True) for pair in combinations_with_replacement(colours, 2)]
    image = Image.new("P", (1, 1))
    image.putpalette([sum(channel) // 2 for blend in blends for channel in blend])
    return image


def draw_sides(gerbers: Path, stem: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(gerbers) as archive:
            archive.extractall(folder)
        for side, name in (("F", "front"), ("B", "back")):
            drawn = Path(folder, "side.png")
            command = [
                "gerbv",
                "--export=png",
                "--dpi=400",
                "--border=1",
                f"--background={BACKGROUND}",
                f"-o{drawn}",
            ]
            for pattern, colour in COLOURS.items():
                for layer in sorted(Path(folder).glob(pattern.format(side=side))):
                    command += [f"--foreground={colour}ff", str(layer)]
            subprocess.run(command, check=True)
            picture = ImageOps.contain(Image.open(drawn).convert("RGB"), (WIDTH, WIDTH), Image.Resampling.BOX)
            if side == "B":
                picture = ImageOps.mirror(picture)
            picture = picture.quantize(palette=palette(), dither=Image.Dither.NONE)
            picture.save(f"{stem}-{name}.png", optimize=True)
