"""The linked account: a token in a file of its own, which only the service and its group can read."""

from __future__ import annotations

import json
import os
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from boardctl.basics import UserError

TOKEN_FILE = "lichess-token"
LINK_AGAIN = "Link the account again, in Settings on the phone"
_MODE = 0o640


@dataclass(frozen=True, slots=True)
class Account:
    url: str  # the server that gave the token. No other is ever shown it
    name: str
    token: str = field(repr=False)


def load_account(data_dir: Path, url: str) -> Account | None:
    path = data_dir / TOKEN_FILE
    try:
        stored = json.loads(path.read_bytes())
        account = Account(*(str(stored[key]) for key in ("url", "name", "token")))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    except (ValueError, TypeError, KeyError):
        raise UserError(f"{path}: damaged; link the account again") from None
    return account if account.url == url else None


def save_account(data_dir: Path, account: Account) -> None:
    try:
        data_dir.mkdir(parents=True, exist_ok=True)
        # A temporary file is private from the start, whatever the umask.
        with tempfile.NamedTemporaryFile("w", dir=data_dir, prefix=f".{TOKEN_FILE}.", delete=False) as draft:
            json.dump(asdict(account), draft)
            draft.flush()
            os.fchmod(draft.fileno(), _MODE)
            os.fsync(draft.fileno())
        os.replace(draft.name, data_dir / TOKEN_FILE)
    except OSError as error:
        raise UserError(f"{data_dir / TOKEN_FILE}: {error.strerror}") from None


def forget_account(data_dir: Path) -> bool:
    """False if there was none."""
    try:
        (data_dir / TOKEN_FILE).unlink()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise UserError(f"{data_dir / TOKEN_FILE}: {error.strerror}") from None
    return True
