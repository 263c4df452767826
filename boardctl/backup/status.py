"""When the last backup was made, and how much has been played since."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from boardctl.archive import queries, rows
from boardctl.archive.store import Store
from boardctl.archive.wallclock import true_time
from boardctl.basics import UserError

TOPIC = "backup"  # of the store's values. It describes this card, so it is in no backup
RESTORING = "restoring"
INTERRUPTED = "A restore has not finished. If it was interrupted, do it again: nothing will be doubled."
_DAY_S = 86_400


def newest_id(store: Store) -> int:
    with store.reading() as db:
        return int(db.execute("SELECT coalesce(max(id), 0) FROM games").fetchone()[0])


def note_made(store: Store, where: str, newest: int) -> None:
    """`where` ends a sentence, and `newest` is the highest id from before the backup began."""
    with suppress(UserError):  # a card that has turned read-only needs its backup all the more
        store.keep_values(TOPIC, {"last": {"at": true_time(), "where": where, "newest": newest}})


def describe(store: Store) -> dict[str, Any]:
    """A board with no network knows no date, so the age is also counted in games."""
    with store.reading() as db:
        kept = queries.state(db, TOPIC)
        last = kept.get("last", {})
        since = db.execute(
            f"SELECT count(*) FROM games WHERE NOT imported AND {rows.LISTED} AND id > ?",
            (last.get("newest", 0),),
        ).fetchone()[0]
    games, now = f"{since:,} game{'s' * (since != 1)}", true_time()
    if not last:
        text = "No backup has been made yet." + f" This card alone holds {games}." * bool(since)
    else:
        when = _ago(now - last["at"]) if now and last["at"] else "at an unknown time"
        text = f"The last backup was made {when}, {last['where']}."
        text += f" It lacks {games}." if since else " No game has begun since."
    return {"last": text, "behind": since, "warning": INTERRUPTED if kept.get(RESTORING) else ""}


def _ago(seconds: float) -> str:
    for unit, length in ("day", _DAY_S), ("hour", 3600), ("minute", 60):
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' * (count != 1)} ago"
    return "just now"
