"""Linking an account, by a personal token or by OAuth with PKCE, and unlinking it."""

from __future__ import annotations

import asyncio
import base64
import hashlib
import re
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.lichess.account import Account, forget_account, load_account, save_account
from boardctl.lichess.client import Client

SCOPE = "board:play"
LONGEST_TOKEN = 4096
NOT_REVOKED = "The token could not be revoked: do that in Lichess's preferences."
_CLIENT_ID = "boardctl"
_SIGN_IN_SECONDS = 15 * 60


async def link(url: str, data_dir: Path, token: str) -> Account:
    """Check the token with the server, and keep it."""
    account = await checked(url, token, SCOPE)
    await asyncio.to_thread(save_account, data_dir, account)
    return account


def token_page(url: str, scope: str) -> str:
    return f"{url}/account/oauth/token/create?scopes[]={scope}"


async def checked(url: str, token: str, scope: str) -> Account:
    if not re.fullmatch(rf"\w{{1,{LONGEST_TOKEN}}}", token, re.ASCII):
        raise UserError("token: expected one word of letters, digits and _, such as lip_...")
    async with Client(url) as client:
        found = (await client.call("POST", "/api/token/test", token)).get(token)
    if not isinstance(found, dict) or not found.get("userId"):
        raise UserError("token: Lichess does not know it; it may be mistyped, expired or revoked")
    if scope not in str(found.get("scopes")).split(","):
        raise UserError(f"token: it lacks the scope {scope}; make one at {token_page(url, scope)}")
    return Account(url, str(found["userId"]), token)


def running_clock(data_dir: Path) -> str:
    """A warning, if unlinking would leave the game on the board to be lost on time."""
    with suppress(UserError):
        if (record := Store(data_dir).on_board()) and record.on_server and record.control:
            return f"The clock of the game on the board runs on. Finish it at {record.link}"
    return ""


async def unlink(url: str, data_dir: Path) -> str:
    """Remove the token, and ask the server to revoke it. Returns what was done, in words."""
    account = None
    with suppress(UserError):
        account = await asyncio.to_thread(load_account, data_dir, url)
    if not await asyncio.to_thread(forget_account, data_dir):
        return "No account was linked."
    revoked = account and await revoke(account)
    done = "Unlinked, and the token is revoked." if revoked else f"Unlinked. {NOT_REVOKED}"
    return f"{done} {await asyncio.to_thread(running_clock, data_dir)}".rstrip()


async def revoke(account: Account) -> bool:
    with suppress(UserError):
        async with Client(account.url, account.token) as client:
            await client.call("DELETE", "/api/token")
        return True
    return False


@dataclass(frozen=True, slots=True)
class SignIn:
    """One visit to Lichess's consent page. The verifier never leaves the board but for Lichess."""

    url: str
    back_to: str
    state: str = field(default_factory=secrets.token_urlsafe, repr=False)
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(48), repr=False)
    began: float = field(default_factory=time.monotonic)

    @property
    def consent_page(self) -> str:
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest()).rstrip(b"=")
        query = {
            "response_type": "code",
            "client_id": _CLIENT_ID,
            "redirect_uri": self.back_to,
            "code_challenge_method": "S256",
            "code_challenge": challenge.decode(),
            "scope": SCOPE,
            "state": self.state,
        }
        return f"{self.url}/oauth?{urlencode(query)}"

    def awaits(self, state: str) -> bool:
        fresh = time.monotonic() - self.began < _SIGN_IN_SECONDS
        return fresh and secrets.compare_digest(state.encode(), self.state.encode())

    async def finish(self, data_dir: Path, code: str) -> Account:
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "code_verifier": self.verifier,
            "redirect_uri": self.back_to,
            "client_id": _CLIENT_ID,
        }
        async with Client(self.url) as client:
            answer = await client.call("POST", "/api/token", form)
        return await link(self.url, data_dir, str(answer.get("access_token", "")))
