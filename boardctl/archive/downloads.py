"""Which games have been downloaded. Each is noted, so a download of one search hides no other game."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Iterable

from boardctl.archive import database, queries, rows

PHRASE = "not downloaded"  # in a search
_TOPIC = "downloaded"
Mark = tuple[int, int | None]  # a game's id and, if it was played here, what it then was


def mark_of(row: sqlite3.Row) -> Mark:
    """A game that is played on, renamed or corrected must be downloaded again."""
    if row["imported"]:
        return row["id"], None
    facts = [row[name] for name in ("key", "moves", "result", "white", "black", "date", "event")]
    return row["id"], zlib.crc32(json.dumps([*facts, rows.json_object(row["extra"]).get("tags")]).encode())


def note(db: sqlite3.Connection, marks: Iterable[Mark]) -> None:
    with database.transaction(db):
        kept = queries.state(db, _TOPIC)
        played, imported = dict(kept.get("played", {})), set(_unpacked(kept.get("imported", ())))
        for game_id, content in marks:
            if content is None:
                imported.add(game_id)
            else:
                played[str(game_id)] = content
        firsts = sorted(each for each in imported if each - 1 not in imported)
        lasts = sorted(each for each in imported if each + 1 not in imported)
        queries.set_state(db, _TOPIC, {"played": played, "imported": list(zip(firsts, lasts, strict=True))})


def ids(db: sqlite3.Connection) -> list[int]:
    """Of the games that were downloaded as they now are."""
    kept = queries.state(db, _TOPIC)
    played = kept.get("played", {})
    marks = map(mark_of, db.execute("SELECT * FROM games INDEXED BY played WHERE NOT imported"))
    same = (game_id for game_id, content in marks if played.get(str(game_id)) == content)
    return [*same, *_unpacked(kept.get("imported", ()))]


def _unpacked(runs: Iterable[list[int]]) -> Iterable[int]:
    return (game_id for first, last in runs for game_id in range(first, last + 1))
