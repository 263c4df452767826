"""A short tune for each kind of news. They are high, since a piezo is faint below about 800 Hz."""

from __future__ import annotations

from boardctl.basics import Tune
from boardctl.feedback.topics import Topic

_A5, _E6, _A6, _C7, _E7, _G7, _A7, _REST = 880.0, 1319.0, 1760.0, 2093.0, 2637.0, 3136.0, 3520.0, 0.0

CLICK: Tune = ((_A7, 12),)
_ASKING: Tune = ((_C7, 90), (_REST, 30), (_G7, 140))
_WRONG: Tune = ((_A5, 140), (_REST, 60), (_A5, 220))
_TROUBLE: Tune = ((_A6, 160), (_E6, 160), (_A5, 320))
_CAREFUL: Tune = ((_E7, 100), (_C7, 180))

TUNES: dict[Topic, Tune] = {
    Topic.REPLY: ((_A5, 150),),
    Topic.BLIND: _TROUBLE,
    Topic.FAULT: _TROUBLE,
    Topic.SWITCH: _CAREFUL,
    Topic.WHICH_RESULT: _ASKING,
    Topic.FLAG: _ASKING,
    Topic.CHALLENGE: _ASKING,
    Topic.SEND: _ASKING,
    Topic.OFFER: _ASKING,
    Topic.QUESTION: ((_C7, 25), (_REST, 90), (_C7, 25)),  # the tick of a move, twice
    Topic.PROMOTION: _ASKING,
    Topic.DRAW: _ASKING,
    Topic.NEXT_KIND: ((_E7, 50),),
    Topic.WAY_BACK: _WRONG,
    Topic.TOUCHED: _CAREFUL,
    Topic.WARNING: _CAREFUL,
    Topic.RESULT: ((_C7, 130), (_E7, 130), (_G7, 130), (_E7, 110), (_G7, 360)),
    Topic.CUE: ((_E7, 60), (_G7, 90)),
    Topic.LOW_TIME: ((_A7, 70), (_REST, 70), (_A7, 70), (_REST, 70), (_A7, 70)),
    Topic.FIRST_MOVE: ((_G7, 70), (_REST, 70), (_G7, 70), (_REST, 70), (_A7, 200)),
    Topic.READY: ((_C7, 80), (_E7, 80), (_G7, 120)),
    Topic.CHECK: ((_G7, 70), (_REST, 40), (_G7, 70)),
    Topic.PLAY: ((_C7, 25),),
}
