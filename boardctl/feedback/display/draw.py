"""A layout as 128 by 64 pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import chess

from boardctl.basics import Button
from boardctl.feedback import words
from boardctl.feedback.display.canvas import DARK, LIT, Canvas
from boardctl.feedback.display.font import clipped, width, wrapped
from boardctl.feedback.display.layout import (
    HEIGHT,
    ICON_ROOM,
    LIST_ROWS,
    MARKS,
    WIDTH,
    Address,
    Card,
    Diagram,
    Hotspot,
    Layout,
    Play,
    PlayerPanel,
    Promotion,
    Resting,
    Rows,
    indent,
    sheets,
)

if TYPE_CHECKING:
    from PIL.Image import Image

# Pixel rows.
LINE = 9
TITLE_HEIGHT = 9
TEXT_TOP = 11
KEYS_TOP = 56
ROW_HEIGHT = 11
CLOCK_HEIGHT = 37
SQUARE_HEIGHT = 8

HALF = WIDTH // 2
SQUARE_WIDTH = 10
DIAGRAM_LEFT = 6  # after the ranks' numbers
QUIET_ZONE = 3  # pixels of light that a QR code needs around it, at the least


def draw(layout: Layout) -> Image:
    image = _upright(layout)
    return image.rotate(180) if layout.upside_down else image


def _upright(layout: Layout) -> Image:
    canvas = Canvas()
    match layout.body:
        case Play() as play:
            _play(canvas, play)
        case Card() as card:
            _card(canvas, card, layout.corner)
        case Rows() as rows:
            _rows(canvas, rows, layout.corner)
        case Promotion() as promotion:
            _promotion(canvas, promotion, layout)
            return canvas.image
        case Hotspot() as hotspot:
            _hotspot(canvas, hotspot, layout)
            return canvas.image
        case Address() as address:
            _address(canvas, address.url, address.key, layout)
            return canvas.image
        case Diagram() as diagram:
            _diagram(canvas, diagram, layout)
            return canvas.image
        case Resting() as resting:
            _resting(canvas, resting)
    _keys(canvas, layout.keys, 0)
    return canvas.image


def key_labels(keys: tuple[tuple[Button, str], ...]) -> list[str]:
    return [f"{MARKS[button]} {label}".strip() for button, label in keys]


def _keys(canvas: Canvas, keys: tuple[tuple[Button, str], ...], left: int) -> None:
    """Each label lies as nearly above its button as the others leave room for."""
    labels = key_labels(keys)
    widths = [width(label) for label in labels]
    gap = max(2, min(6, (WIDTH - left - sum(widths)) // max(1, len(keys) - 1)))
    for index, (button, _) in enumerate(keys):
        place = list(Button).index(button)
        wanted = (0, 48 - widths[index] // 2, 80 - widths[index] // 2, WIDTH)[place]
        needed = sum(widths[index:]) + gap * (len(keys) - 1 - index)
        x = max(left, min(wanted, WIDTH - needed))
        canvas.text(x, KEYS_TOP, labels[index])
        left = x + widths[index] + gap


def _title(canvas: Canvas, title: str, corner: str) -> None:
    corner = clipped(corner, HALF + 12)
    across = WIDTH - (width(corner) + 3 if corner else 0)
    canvas.box(0, 0, across, TITLE_HEIGHT + 1)
    canvas.text(2, 1, clipped(title, across - 3), DARK)
    canvas.text(WIDTH, 1, corner, align=1)


def _card(canvas: Canvas, card: Card, corner: str) -> None:
    every = sheets(card)
    sheet = card.sheet % len(every)
    _title(canvas, card.title + (f" {sheet + 1}/{len(every)}" if len(every) > 1 else ""), corner)
    lines = every[sheet]
    left = ICON_ROOM if card.piece else 0
    used = LINE * (len(lines) + (2 if card.big else 0))
    top = TEXT_TOP + min(3, (KEYS_TOP - TEXT_TOP - used) // 2)
    if card.piece:
        canvas.piece(0, top, card.piece)
    if card.big:
        if 2 * width(card.big) <= WIDTH - left:
            canvas.large(left, top + 1, card.big)
        else:
            canvas.text(left, top + 5, clipped(card.big, WIDTH - left))
        top += 2 * LINE
    for index, line in enumerate(lines):
        canvas.text(indent(card), top + index * LINE, line)


def _rows(canvas: Canvas, rows: Rows, corner: str) -> None:
    _title(canvas, rows.title, corner)
    count = len(rows.rows)
    first = max(0, min(rows.cursor - LIST_ROWS // 2, count - LIST_ROWS))
    right = WIDTH - (4 if count > LIST_ROWS else 0)
    for index, (label, value) in enumerate(rows.rows[first : first + LIST_ROWS]):
        y = TEXT_TOP + 2 + index * ROW_HEIGHT
        if first + index == rows.cursor:
            canvas.pen.rounded_rectangle((0, y - 2, right - 1, y + LINE - 1), 2, outline=LIT)
        value = clipped(value, max(HALF - 12, right - 12 - width(label)))
        canvas.text(3, y, clipped(label, right - 6 - (width(value) + 4 if value else 0)))
        canvas.text(right - 3, y, value, align=1)
    if count > LIST_ROWS:
        track = LIST_ROWS * ROW_HEIGHT
        thumb = max(4, track * LIST_ROWS // count)
        canvas.box(WIDTH - 2, TEXT_TOP + (track - thumb) * first // (count - LIST_ROWS), 2, thumb)


def _promotion(canvas: Canvas, promotion: Promotion, layout: Layout) -> None:
    _title(canvas, promotion.title, layout.corner)
    for index, (letter, (button, name)) in enumerate(zip(promotion.pieces, layout.keys, strict=False)):
        middle = 16 + 32 * index
        canvas.piece(middle - 8, 18, letter)
        canvas.text(middle, 40, name, align=0.5)
        canvas.text(middle, KEYS_TOP, MARKS[button], align=0.5)
        if letter == promotion.chosen:
            canvas.pen.rounded_rectangle((middle - 16, 13, middle + 15, 51), 3, outline=LIT)


def _play(canvas: Canvas, play: Play) -> None:
    for left, side, to_move in (
        (0, play.white, play.white_to_move),
        (HALF, play.black, not play.white_to_move),
    ):
        _side(canvas, left, side, to_move)
    if play.white.time:
        status = clipped(play.status, WIDTH - width(play.move) - 4)
        canvas.text(0, CLOCK_HEIGHT + 1, play.move)
        canvas.text(WIDTH, CLOCK_HEIGHT + 1, status, align=1)
    else:
        fits = 2 * width(play.move) <= WIDTH
        canvas.large(HALF, 16, play.move if fits else play.move.split()[-1], align=0.5)
        canvas.text(HALF, 35, clipped(play.status, WIDTH), align=0.5)
    note_top = KEYS_TOP - LINE
    if play.note:
        canvas.text(HALF, note_top, clipped(play.note, WIDTH), align=0.5)
    else:
        canvas.text(0, note_top, clipped(play.white.captured, HALF - 2))
        canvas.text(WIDTH, note_top, clipped(play.black.captured, HALF - 2), align=1)


def _side(canvas: Canvas, left: int, side: PlayerPanel, to_move: bool) -> None:
    ink = DARK if to_move else LIT
    if to_move:
        canvas.box(left, 0, HALF, CLOCK_HEIGHT if side.time else TITLE_HEIGHT + 1)
    room = HALF - 4 - (width(side.extra) + 3 if side.extra else 0)
    canvas.text(left + 2, 1, clipped(side.name, room), ink)
    canvas.text(left + HALF - 2, 1, side.extra, ink, align=1)
    if side.time:
        canvas.time(left + HALF // 2, 10, side.time, ink)


def _diagram(canvas: Canvas, diagram: Diagram, layout: Layout) -> None:
    """There is no room to draw a piece hollow, so Black's are dark on a lit tile."""
    board = chess.BaseBoard(diagram.board_fen)
    for square in chess.SQUARES:
        rank, file = divmod(square, 8)
        x = DIAGRAM_LEFT + SQUARE_WIDTH * (7 - file if diagram.mirrored else file)
        y = SQUARE_HEIGHT * (7 - rank)
        if not file:
            canvas.text(0, y, chess.RANK_NAMES[rank])
        if piece := board.piece_at(square):
            if piece.color == chess.BLACK:
                canvas.box(x, y, SQUARE_WIDTH - 1, SQUARE_HEIGHT)
            canvas.text(x + 4, y, piece.unicode_symbol(), LIT if piece.color else DARK, align=0.5)
        else:
            size = 2 if chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES else 1
            canvas.box(x + 4, y + 3, size, size)
    left = DIAGRAM_LEFT + 8 * SQUARE_WIDTH + 3
    lines = wrapped(layout.corner.replace(" | ", "\n") or diagram.caption, WIDTH - left)[:3]
    for index, line in enumerate(("h…a" if diagram.mirrored else "a…h", *lines)):
        canvas.text(left, index * LINE + (3 if index else 0), line)
    for index, label in enumerate(reversed(key_labels(layout.keys))):
        canvas.text(left, KEYS_TOP - index * LINE, label)


def _address(canvas: Canvas, url: str, key: str, layout: Layout) -> None:
    """Dark modules on a lit square, since not every phone reads a QR code the other way round."""
    left = HEIGHT + 3 if _qr_code(canvas, f"{url}/#{key}" if key else url) else 0
    room = WIDTH - left
    name, colon, port = words.host(url).rpartition(":")
    lines = wrapped(name + colon + port, room)
    if len(lines) > 1:
        lines = wrapped(name, room) + wrapped(colon + port, room)
    rows = _keys_beside_code(canvas, layout.keys, left)
    heading = wrapped(layout.corner or words.SCAN, room)
    for index, line in enumerate((heading + lines)[-rows:]):
        canvas.text(left, 1 + index * LINE, line)


def _hotspot(canvas: Canvas, hotspot: Hotspot, layout: Layout) -> None:
    _qr_code(canvas, f"WIFI:T:WPA;S:{hotspot.name};P:{hotspot.password};;")
    lines = layout.corner or words.SCAN_TO_JOIN, hotspot.name, "Password:", hotspot.password
    for index, line in enumerate(lines):
        canvas.text(HEIGHT + 3, 1 + index * LINE, clipped(line, WIDTH - HEIGHT - 2))
    _keys_beside_code(canvas, layout.keys, HEIGHT + 3)


def _keys_beside_code(canvas: Canvas, keys: tuple[tuple[Button, str], ...], left: int) -> int:
    """Only two fit in a row, so Up has a row of its own. Returns how many rows are left for words."""
    _keys(canvas, tuple(key for key in keys if key[0] is not Button.UP), left)
    upper = key_labels(tuple(key for key in keys if key[0] is Button.UP))
    for label in upper:
        canvas.text(left, KEYS_TOP - LINE, label)
    return KEYS_TOP // LINE - len(upper)


def _qr_code(canvas: Canvas, url: str) -> bool:
    import segno

    try:
        modules = segno.make_qr(url, error="l").matrix
    except ValueError:
        return False
    scale = (HEIGHT - 2 * QUIET_ZONE) // len(modules)
    if not scale:
        return False
    margin = (HEIGHT - scale * len(modules)) // 2
    canvas.box(0, 0, HEIGHT, HEIGHT)
    for y, row in enumerate(modules):
        for x, dark in enumerate(row):
            if dark:
                canvas.box(margin + x * scale, margin + y * scale, scale, scale, DARK)
    return True


def _resting(canvas: Canvas, resting: Resting) -> None:
    lines = [clipped(line, WIDTH - 24) for line in resting.text.split("\n")]
    # Strides that share no factor with the rows' count, so that every row takes its turn.
    left = resting.step * 37 % (WIDTH - max(map(width, lines)))
    top = resting.step * 23 % (HEIGHT - LINE * len(lines) + 1)
    for row, line in enumerate(lines):
        canvas.text(left, top + row * LINE, line)
