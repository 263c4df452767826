"""Stories that differ only in the past, kept outside the beam.

Three unfelt pieces with six squares each would make 216 stories. Instead one story, the host, carries 15
sleeping rivals, each a change to one ply. A rival is woken, and read on from there, when play bears on its
squares.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Generator, Hashable, Iterable, Iterator
from itertools import filterfalse, repeat
from operator import attrgetter

import chess

from boardctl.reading import model
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.report import Guess
from boardctl.reading.story import Rival, Story

MOST_LAG = 9.0
_MOST_RIVALS = 48
_RIVALS_A_STEP = 6
_lag = attrgetter("lag")
_Key = frozenset[tuple[int, int, int]]


def changes(line: Ply, host: Ply) -> tuple[Ply, ...]:
    """The plies in which `line` has other moves than `host`. The two are equally long."""
    found, ply = [], host
    while line.key != ply.key and line.parent and ply.parent:
        if line.step is not ply.step and line.move != ply.move:
            found.append(line)
        line, ply = line.parent, ply.parent
    return () if _only_reorder(found, host) else tuple(found[::-1])


def _only_reorder(plies: list[Ply], host: Ply) -> bool:
    """Whether these plies are only unwatched moves that reach the host's position by another way."""
    if not plies or plies[0].sight is not Sight.INFERRED:
        return False
    unseen = all(ply.sight is Sight.INFERRED for ply in plies)
    return unseen and plies[0].position.key == host.back_to(plies[0].number).position.key


def fold(host: Story, others: Iterable[Story]) -> Iterator[None]:
    """Put the others to sleep in `host`, which costs no more than any of them. It yields steps of work."""
    found, known = list(host.rivals), {rival.key for rival in host.rivals}
    for other in others:
        if other.rank - host.rank <= MOST_LAG and other.line.start is host.line.start:
            found += _as_rivals(host, other, known)
            yield from repeat(None, len(other.rivals) // _RIVALS_A_STEP)
    if len(found) == len(host.rivals):
        return
    kept: dict[_Key, Rival] = {}
    for rival in sorted(found, key=_lag):
        key = rival.key
        if key and rival.lag <= MOST_LAG and key not in kept and (len(key) < 2 or not _is_pair(key, kept)):
            kept[key] = rival
    host.rivals = tuple(kept.values())[:_MOST_RIVALS]


def _is_pair(key: _Key, kept: dict[_Key, Rival]) -> bool:
    """Whether it is two kept changes that have nothing to do with each other, and so needs no rival."""
    for part in filter(key.issuperset, kept):
        if (rest := kept.get(key - part)) and not kept[part].squares & rest.squares:
            return True
    return False


def _as_rivals(host: Story, other: Story, known: Container[Hashable]) -> Iterator[Rival]:
    """That story and its own rivals, each as a rival of the host."""
    lag, position = other.rank - host.rank, host.line.position
    own, unfelt = changes(other.line, host.line), host.unfelt ^ other.unfelt
    squares = position.differing(other.line.position) | unfelt
    for ply in own:
        if ply.move.promotion not in (None, chess.QUEEN):
            return  # an under-promotion is proposed afresh if a later move needs it
    key, numbers = _key_and_numbers(own)
    if own:
        yield Rival(
            lag, own, key, numbers, squares, unfelt, other.cost - host.cost, other.line, host.line.key
        )
    # A rival that is in the way of the host's own moves is possible only together with that story's.
    crossed = squares
    for ply in own if other.rivals else ():
        if step := host.line.back_to(ply.number).step:
            crossed |= step.crossed
    for rival in other.rivals:
        if lag + rival.lag > MOST_LAG:
            continue
        if not (rival.squares & crossed or rival.numbers & numbers):
            if rival.key not in known:
                cost = 0 if own else other.cost - host.cost  # a story with the same moves paid more for them
                yield rival._replace(lag=rival.lag + lag, cost=rival.cost + cost)
        else:
            plies = {ply.number: ply for ply in (*own, *rival.changes)}
            both = tuple(plies[n] for n in sorted(plies) if plies[n].move != host.line.back_to(n).move)
            differ = squares & ~rival.squares | rival.squares & position.differing(rival.line.position)
            cost, off = other.cost - host.cost + rival.cost, unfelt ^ rival.unfelt
            host_key = host.line.back_to(rival.line.number).key if _is_current(other, rival) else 0
            yield Rival(
                lag + rival.lag, both, *_key_and_numbers(both), differ | off, off, cost, rival.line, host_key
            )


def _key_and_numbers(plies: tuple[Ply, ...]) -> tuple[_Key, int]:
    key, numbers = [], 0
    for ply in plies:
        key.append((ply.number, ply.move.from_square, ply.move.to_square))
        numbers |= 1 << ply.number
    return frozenset(key), numbers


def _is_current(host: Story, rival: Rival) -> bool:
    """Whether the rival's line was built on the host's moves, as far as it goes."""
    return host.line.back_to(rival.line.number).key == rival.host_key


def refresh(host: Story) -> Iterator[Story | None]:
    """Weigh the rivals again after the moves since they fell asleep. Those that now lead are woken."""
    fresh = []
    for rival in host.rivals:
        if not rival.squares:
            fresh += [new] if (new := _by_landings(host, rival)).lag <= MOST_LAG else []
        elif (line := (yield from _line(host, rival))) and (
            lag := rival.cost + line.cost - host.line.cost
        ) <= MOST_LAG:
            fresh.append(rival._replace(lag=lag, line=line, host_key=host.line.key))
    host.rivals = tuple(sorted(fresh, key=_lag))
    yield from wake(host, lambda rival: rival.lag < 0)


def _by_landings(host: Story, rival: Rival) -> Rival:
    """Weigh again a rival that has the same position as its host.

    The two differ only in which landings were missed, so only a switch that proves dead or sound can tell
    them apart.
    """
    line, own, worked = host.line, rival.line, host.switches.worked
    then = line.back_to(own.number)
    if not _is_current(host, rival) or own.missed == then.missed:
        return rival
    before = rival.landings
    if before is None:
        before = own.cost - own.choices - model.captures(own.captures, own.unseen_captures, own.earlier)
        before -= then.cost - then.choices - model.captures(then.captures, then.unseen_captures, own.earlier)
    now = line.cost_of_landings(own.missed + line.missed[len(then.missed) :], worked)
    now -= line.cost_of_landings(line.missed, worked)
    return rival._replace(lag=rival.lag + now - before, landings=now)


def wake(host: Story, wanted: Callable[[Rival], object], *, copies: bool = False) -> Iterator[Story | None]:
    """The wanted rivals as stories, the likeliest first, but for those that later moves have made illegal.

    They leave the host, unless they are only `copies` that look for moves which the host does not have.
    """
    if not (woken := list(filter(wanted, host.rivals))):
        return iter(())
    if not copies:
        host.rivals = tuple(filterfalse(wanted, host.rivals))
    return _stories(host, woken, copies=copies)


def _stories(host: Story, woken: list[Rival], *, copies: bool) -> Iterator[Story | None]:
    for rival in woken:
        line = yield from _line(host, rival)
        if copies and line is not rival.line:
            current = rival._replace(line=line, host_key=host.line.key) if line else None
            host.rivals = tuple(filter(None, [current if one is rival else one for one in host.rivals]))
        if line:
            story = host.after(host.event, rival.cost, line)
            story.unfelt, story.focus = host.unfelt ^ rival.unfelt, rival.squares if copies else chess.BB_ALL
            if (
                host.objected
                and host.line.back_to(host.objected).illegal > line.back_to(host.objected).illegal
            ):
                story.objected = next((ply.number for ply in line.since(host.objected) if ply.illegal), 0)
            story.rivals = tuple(
                [
                    one
                    for one in host.rivals
                    if not (one.squares & rival.squares or one.numbers & rival.numbers)
                ]
            )
            yield story


def stored(line: Ply, guesses: Iterable[Guess], closed: chess.Bitboard) -> tuple[Rival, ...]:
    """The rivals for a stored game's guesses. The game keeps only the order of their chances."""
    found = []
    for guess in guesses:
        ply = line.back_to(guess.ply)
        if not ply.parent or ply.number != guess.ply:
            continue
        later = 0
        for one in line.since(ply.number):
            later |= one.step.squares if one.step else 0
        for lag, move in enumerate(ply.playable(guess.alternatives), 1):
            step = ply.parent.position.step(move.from_square, move.to_square, move.promotion)
            other = ply.parent.then(step, ply.left, ply.landed, Sight.TOLD)
            squares = ply.position.differing(other.position)
            unfelt = (ply.position.occupied ^ other.position.occupied) & ~closed
            found.append(
                Rival(
                    lag,
                    (other,),
                    *_key_and_numbers((other,)),
                    0 if squares & later else squares,
                    unfelt,
                    lag,
                    other,
                    0,
                )
            )
    return tuple(found)


def _line(host: Story, rival: Rival) -> Generator[None, None, Ply | None]:
    """The rival's line up to now, if that is still legal. It yields for each ply, as a step of work."""
    own = {ply.number: ply for ply in rival.changes}
    line = rival.line if _is_current(host, rival) else host.line.back_to(rival.changes[0].number - 1)
    for ply in host.line.since(line.number):
        yield None
        ply, position = own.get(ply.number, ply), line.position
        old = ply.step
        assert old and ply.parent
        if not position.occupied >> old.origin & 1:
            return None
        step = position.step(old.origin, old.move.to_square, old.move.promotion)
        if step.illegal > old.illegal or step.squares != old.squares:
            return None
        # Only a move that was free to choose is likelier in one position than in another.
        choice = ply.choice
        if old.illegal > step.illegal:
            choice = position.cost(step)
        elif old.cost is not None:
            choice += model.HINDSIGHT * (position.cost(step) - old.cost)
        line = line.like(ply, step, choice, host.switches.worked)
    return line
