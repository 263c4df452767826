"""The screens of a game that is over."""

from __future__ import annotations

from dataclasses import replace

from boardctl.basics import Button
from boardctl.feedback import words
from boardctl.feedback.display.layout import Card
from boardctl.feedback.scene import Scene
from boardctl.feedback.screens import (
    menu,
    players,
)
from boardctl.feedback.screens.before_game import REMINDERS
from boardctl.feedback.screens.choices import Choice, Listing, Screen
from boardctl.feedback.screens.menu import MENU
from boardctl.game import queries, requests
from boardctl.game.allowed import allows
from boardctl.game.rated import is_unconfirmed, rests_on_guess, why_unrated
from boardctl.game.view import View
from boardctl.language import joined, lines, say, say_as, unspoken


def screen(scene: Scene) -> Screen:
    view = scene.view
    keys = {Button.BACK: menu.new_game(view, say_as("button", "New")), Button.OK: MENU}
    if view.coach.levels and not view.practice:
        keys[Button.UP] = Choice(say_as("button", "Review"), requests.ReviewGame(), name="review")
    outcome = words.outcome(view.record.result)
    if view.reading.clearing:
        outcome = words.outcome((view.verdict.first_ending or view.record).result)
        title = words.setting_up(queries.still_to_fill(view).bit_count())
        return Screen(Card(title, lines(REMINDERS, say("Last game: {result}", result=outcome))), keys)
    last = words.first_fault(view) if view.faults else say("Set up to play again.")
    if not view.faults:
        last = view.health_line or lines(*players.after_game(view)) or last
    if view.verdict.first_ending:
        last = words.kept(view.verdict.first_ending)
    elif queries.has_left_ending(view):
        last, keys[Button.UP] = (
            say("This result is kept."),
            replace(menu.BEST, label=say_as("button", "Best")),
        )
    confirming = requests.SetResult(view.record.key, view.record.result)
    if view.verdict.contested:
        keys[Button.UP] = Choice(say_as("button", "Change"), opens=menu.which_result)
    elif _asks_to_confirm(view) and allows(view, confirming, scene.now):
        how = say("Confirm it, if it is right.") if scene.outputs.buttons else say("Confirm it on the page.")
        # Confirm has the button here, so only a request that a hand can answer is made.
        by_hand = not queries.asks_which_move(view, buttons=False) and words.request(view, buttons=False)
        last = lines(words.doubt(view.record), by_hand or how)
        keys[Button.UP] = Choice(say_as("button", "Confirm"), confirming)
    elif view.record.ignored_flag:
        last, keys[Button.UP] = say("A flag was ignored."), menu.FLAG
    elif request := words.request(view, buttons=scene.outputs.buttons):
        last, keys[Button.UP] = request, menu.ANSWER
    score, why = words.score(view.record.result), words.reason(view.record, words.last_move(view))
    # Translators: "This line" is a sequence of moves that is tried after the game
    title = say("This line") if view.going_over else say("Game over")
    return Screen(Card(joined(" · ", [title, unspoken(score)]), lines(why, last), outcome), keys)


def _asks_to_confirm(view: View) -> bool:
    """Whether to ask for confirmation: always for a guess, and otherwise only if the game could be rated."""
    record = view.record
    rated = not why_unrated(replace(record, confirmed=True))
    return not view.going_over and is_unconfirmed(record) and (rated or rests_on_guess(record))


def which(scene: Scene) -> Listing | None:
    return menu.which_result(scene) if scene.outputs.buttons else None
