"""The reader's states, and the one table of the ways between them.

    ARRANGING ⇄ ON_TRIAL          DISORDERED
       ▲│          │               ⇅      │
       │└──────────┴──────▶ FOLLOWING ⇄ SIGNALLED
       └────────────────────────┘ pieces moved while the switches were lost

The search runs only in ON_TRIAL and FOLLOWING. In the other states it keeps its hypotheses and charges them
nothing, so that it can go on from them when the pieces return.
"""

from __future__ import annotations

import enum

from boardctl.basics import Millis


class ReaderState(enum.Enum):
    ARRANGING = enum.auto()  # the pieces have yet to reach the position that reading starts from
    ON_TRIAL = enum.auto()  # they nearly have, and a move would show that the players think so
    FOLLOWING = enum.auto()  # the cheapest hypothesis that explains the board is shown
    DISORDERED = enum.auto()  # the board is spilt, or is being cleared
    SIGNALLED = enum.auto()  # the kings were put in the centre, to show a result

    @property
    def arranging(self) -> bool:
        return self is ReaderState.ARRANGING or self is ReaderState.ON_TRIAL

    @property
    def searching(self) -> bool:
        return self is ReaderState.FOLLOWING or self is ReaderState.ON_TRIAL


class Trigger(enum.Enum):
    NEARLY_ARRANGED = enum.auto()
    ARRANGED = enum.auto()  # the position stands, or the players have moved, or say that it does
    DISORDER = enum.auto()  # more squares disagree than a move in progress explains
    KINGS_IN_CENTRE = enum.auto()
    RESTORED = enum.auto()  # the board is back at, or near, a hypothesis
    MOVED_UNSEEN = enum.auto()


_S, _T = ReaderState, Trigger
TRANSITIONS = {
    _S.ARRANGING: {_T.MOVED_UNSEEN: _S.ARRANGING, _T.NEARLY_ARRANGED: _S.ON_TRIAL, _T.ARRANGED: _S.FOLLOWING},
    _S.ON_TRIAL: {
        _T.MOVED_UNSEEN: _S.ARRANGING,
        _T.NEARLY_ARRANGED: _S.ON_TRIAL,
        _T.ARRANGED: _S.FOLLOWING,
        _T.DISORDER: _S.ARRANGING,
    },
    _S.FOLLOWING: {
        _T.MOVED_UNSEEN: _S.ARRANGING,
        _T.DISORDER: _S.DISORDERED,
        _T.KINGS_IN_CENTRE: _S.SIGNALLED,
    },
    _S.DISORDERED: {
        _T.MOVED_UNSEEN: _S.ARRANGING,
        _T.RESTORED: _S.FOLLOWING,
        _T.KINGS_IN_CENTRE: _S.SIGNALLED,
    },
    _S.SIGNALLED: {_T.RESTORED: _S.FOLLOWING, _T.KINGS_IN_CENTRE: _S.SIGNALLED},
}


class StateMachine:
    def __init__(self, now: Millis) -> None:
        self.state, self.entered = ReaderState.ARRANGING, now

    def fire(self, trigger: Trigger, now: Millis) -> None:
        self.state, self.entered = TRANSITIONS[self.state][trigger], now
