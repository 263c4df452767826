"""Things that happen at a table, one for each topic. Tests and the manual's pictures share them."""

from dataclasses import replace

import chess

from boardctl.coach.lessons import LESSONS
from boardctl.coach.levels import LEVELS
from boardctl.coach.words import spelt_out
from boardctl.devices.switches import Failure, Symptom
from boardctl.devices.wiring import Chip, WiredPart
from boardctl.game import commands as do
from boardctl.game.household import Household
from boardctl.game.online.status import ListedGame, Offers, Online
from boardctl.game.record import GameRecord, Partner
from boardctl.game.view import CoachOffers, PageAccess
from boardctl.game.wifi import Attempt, Outcome, Radio, Wifi
from boardctl.language import joined, move, piece, say, say_as, say_count, square
from boardctl.lichess.payloads import terms_text
from boardctl.pgn.opening_titles import titled
from boardctl.reading.report import Guess, Question
from tests.feedback.face import OK, Face
from tests.lichess.offline import Joined

EXTRAS = {
    "coach": CoachOffers(tuple(level.name for level in LEVELS), ("Rook", "Bishop", "Queen mate"), (2,)),
    "page": PageAccess("http://192.168.1.23:8080"),
}
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5"
ROOK_LESSON = "7k/8/p3p3/8/8/4p3/7P/R6K w - - 0 1"
NEVER_ON_E4 = "-e2", "-g8 +f6", "-b1 +c3", "-f6", "-c3", "-d7 +d5", "+g3"  # e4 Nf6 Nc3 Nxe4 Nxe4 d5 Ng3
QUADRANT = tuple(chess.square(file, rank) for file in range(4) for rank in range(4, 8))
COMPUTER = Partner("engine", "Computer level 3", frozenset({chess.BLACK}), "3")

SCENES = {}


def scene(make):
    SCENES[make.__name__] = make
    return make


def after(moves, touches="", fen=chess.STARTING_FEN, **options):
    face = Face(
        fen,
        extras=dict(EXTRAS),
        wiring={chess.E4: say("pin {pin} of the {chip}", pin="P14", chip=WiredPart("TCA9555", 1, 0x20).name)},
        **options,
    )
    face.play(moves)
    face.touch(touches)
    return face


def settled(face, ms=2400):
    face.wait(ms)
    return face


def carry(face, moves):
    """Whatever the rules say."""
    for uci in moves.split():
        origin, target = uci[:2], uci[2:]
        victim = f"-{target}" if face.switches & chess.BB_SQUARES[chess.parse_square(target)] else ""
        face.touch(f"-{origin} {victim} +{target}")
        face.wait(2500)
    return face


def outage(before, unseen):
    face = after(before)
    face.send(do.Fault("switches", "Lost", blinding=True))
    carry(face, unseen).send(do.Fault("switches"))
    face.table.scan(face.now, face.switches)
    face.render()
    return face


def remark(face, text, *squares, **kind):
    face.send(do.Remark(face.view.record.moves, text, tuple(map(chess.parse_square, squares)), **kind))
    return face


def cue(face, uci):
    face.send(do.Cue(face.view.record.moves, chess.Move.from_uci(uci)))
    return face


def against_the_computer(**options):
    face = after("", **options)
    face.send(do.NewGame(partner=COMPUTER))
    face.wait(1000)
    return face


@scene
def set_up(**options):
    face = after("", **options)
    face.arrange(chess.BB_RANK_1 | chess.BB_RANK_2 | chess.BB_RANK_8 | chess.BB_A7 | chess.BB_B7)
    face.send(do.NewGame())
    return face


@scene
def ready(**options):
    return after("", clock="5+3", **options)


@scene
def first_move(**options):
    return after("e4", clock="5+3", **options)


@scene
def lift(**options):
    face = after("e4 e5 Nf3 Nc6", "-f3", clock="5+3", **options)
    face.tell(opening=titled("King's Knight Opening: Normal Variation"))
    return face


@scene
def long_lift(**options):
    return settled(after("e4 e5", "-g1", **options), 43_000)


@scene
def check(**options):
    return after("e4 f5 Qh5+", **options)


@scene
def illegal_move(**options):
    return settled(after("e4 e5 Nf3 Nc6", "-f3 +f5", **options))


@scene
def illegal_capture(**options):
    return settled(after("e4 e5 Nf3 Nc6 d3 Bb4+", "-f3 -e5 +e5", **options))


@scene
def spill(**options):
    face = after(ITALIAN, **options)
    face.touch("-e1 -d1 -d2 -c2 +d4 +c3", gap=50)
    return settled(face, 4000)


def reported(face, **fields):
    face.tell(reading=face.view.reading._replace(**fields))
    return face


@scene
def astray(**options):
    return settled(after("e4 e5", "-d7", **options), 6000)


@scene
def just_a_board(**options):
    face = after("", **options)
    face.send(do.JustABoard())
    return face


@scene
def may_stand(**options):
    return settled(after("e4 e5 d4 Bb4+", "-g1 +f3", **options))


@scene
def swapped(**options):
    return settled(after("e4 e5", "-f1 +g3", **options))


@scene
def unverified(**options):
    face = settled(after("e4 e5 Nf3 Nc6 Bb5 d6 d3", **options))
    face.touch("-c6 -f3 +c5 +f4", gap=50)
    settled(face, 4000).touch("-c5 -f4 +c6 +f3")
    return settled(face)


@scene
def diagram(**options):
    face = unverified(clock="5+3", **options)
    if not options.get("without"):
        face.choose("Diagram")
    return face


@scene
def move_list(**options):
    face = after(f"{ITALIAN} c3 Nf6 d4 exd4 cxd4", **options)
    if not options.get("without"):
        face.choose("Menu", "Diagram", "Moves")
    return face


def going_over(**options):
    face = settled(mate(**options), 3000)
    face.touch("-h4 +d8 -g4 +g2")
    return settled(face, 3000)


@scene
def which_result(**options):
    face = going_over(**options)
    face.play("e3 Ke7 f4 a6 Qh5 a5 Qxe5#")
    return face


@scene
def castling(**options):
    return after(ITALIAN, "-e1 +g1", **options)


@scene
def en_passant(**options):
    return after("e4 a6 e5 d5", "-e5 +d6", **options)


@scene
def promotion(**options):
    return after("b8=Q", fen="8/1P6/6k1/8/8/7p/8/7K w - - 0 1", **options)


KNIGHT_OUT = "e4 e5 Nf3 Nc6 Ng5 a6"
CAPTURES = chess.Move.from_uci("g5f7"), chess.Move.from_uci("g5h7")


@scene
def question(**options):
    """The knight has left g5, and nothing more was felt."""
    return reported(after(KNIGHT_OUT, "-g5", **options), question=Question(7, CAPTURES), in_step=False)


@scene
def which_move(**options):
    moves = tuple(map(chess.Move.from_uci, ("e4d5", "c3d5")))
    return reported(after("e4 d5 Nc3 a6 exd5", **options), question=Question(5, moves), in_step=False)


def guessing(face, ply, *alternatives, **fields):
    guesses = (Guess(ply, tuple(map(chess.Move.from_uci, alternatives))),)
    face.extras["record"] = replace(face.view.record, guesses=guesses)
    return reported(face, guesses=guesses, in_step=False, **fields)


@scene
def guessed_mate(**options):
    return guessing(after("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#", **options), 7, "h5h7", "h5e5")


@scene
def takeback(**options):
    face = after("e4 e5 Nf3 Nc6 Nxe5", **options)
    face.send(do.TakeBack())
    return face


@scene
def low_time(**options):
    return settled(after("e4 d5 exd5 Qxd5 Nc3 Qxa2 Rxa2", clock="1+0", material=True, **options), 46_000)


@scene
def paused(**options):
    face = after(ITALIAN, clock="90+30", **options)
    face.send(do.Pause())
    return face


@scene
def claim(**options):
    return after("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", **options)


@scene
def draw_offer(**options):
    face = after("e4 e5 Nf3", clock="5+3", **options)
    face.send(do.OfferDraw(chess.WHITE))
    return face


@scene
def fallen_king(**options):
    return settled(after("e4 e5 Qh5", "-e8", **options), 3500)


@scene
def flag_pending(**options):
    face = settled(after("e4 d5", clock="15 s", **options), 13_000)
    face.touch("-e4")
    return settled(face, 3000)


@scene
def touch_move(**options):
    face = after("e4 e5", strict=True, **options)
    face.touch("-g1 +g1", gap=1000)
    face.play("d4")
    return face


@scene
def mate(**options):
    return after("f3 e5 g4 Qh4#", **options)


@scene
def drawn(**options):
    face = draw_offer(**options)
    face.send(do.AnswerDraw(accept=True))
    return face


@scene
def clearing(**options):
    face = after("", **options)
    face.send(do.NewGame(ROOK_LESSON))
    return face


@scene
def placing(**options):
    face = after("", **options)
    face.send(do.PlacePieces())
    face.arrange(0)
    face.touch("+g1")
    face.send(do.NextKind())
    face.touch("+d4")
    return face


def with_a_shelved_game(face, **household):
    game = GameRecord("shelved", moves=(chess.Move.from_uci("e2e4"),), white="Ann", black="Ben", filed=True)
    face.tell(household=Household((game,), **household))
    return settled(face)


@scene
def who_won(**options):
    return with_a_shelved_game(after("", **options), asking="shelved")


@scene
def shelved(**options):
    return with_a_shelved_game(after("", **options), standing="shelved")


@scene
def one_kind(**options):
    face = clearing(**options)
    face.arrange(face.switches & ~face.view.reading.extra)
    face.touch("+h1 +h8 +a1 +h2")
    return face


@scene
def computers_move(**options):
    face = against_the_computer(**options)
    face.play("e4")
    return cue(face, "g8f6")


@scene
def misplayed(**options):
    face = computers_move(**options)
    face.touch("-g8 +h6")
    return settled(face)


@scene
def hint(**options):
    face = after("e4 e5", coaching=True, **options)
    deed = spelt_out(face.view.board, chess.Move.from_uci("g1f3"))
    body = say("{words} ({move}). | spoken={words}.", words=deed, move=move("Nf3"))
    return remark(
        face, say("Hint: {hint}", hint=body), "g1", "f3", help=True, kind=do.RemarkKind.HINT, body=body
    )


@scene
def warning(**options):
    face = after("e4 Nf6 Qh5", coaching=True, **options)
    loss = say(
        "{move} loses the {piece} on {square}.",
        move=move("Qh5"),
        piece=piece(chess.QUEEN),
        square=square(chess.H5),
    )
    text = joined(" ", [loss, say("You can take it back.")])
    return remark(face, text, "f6", "h5", warning=True, help=True, kind=do.RemarkKind.CAUTION)


@scene
def lesson(**options):
    face = after("", fen=ROOK_LESSON, **options)
    partner = Partner(
        "lesson", say("Lesson: {lesson}", lesson=say_as("lesson", "Rook")), frozenset({chess.BLACK}), "0"
    )
    face.send(do.NewGame(ROOK_LESSON, partner=partner, practice=True))
    face.wait(1000)
    task = say_count("Take the {count} black pawn.", "Take the {count} black pawns.", 3)
    text = joined(" ", [LESSONS[0].rule, task])
    return remark(face, text, "a6", "e6", "e3")


@scene
def review(**options):
    text = say(
        "{mistake}. Better: {move} ({number}/{total}) | spoken={mistake}. Better: {move}",
        mistake=say("{move} allowed mate with {reply}", move=move("g4", 2), reply=move("Qh4#")),
        move=move("Nc3"),
        number=1,
        total=1,
    )
    return remark(mate(**options), text, kind=do.RemarkKind.REVIEW)


@scene
def menu(**options):
    face = after(ITALIAN, clock="5+3", **options)
    face.press(OK)
    return face


@scene
def phone(**options):
    face = after("", **options)
    if not options.get("without"):
        face.choose("Menu", "Phone")
    return face


@scene
def wrong_password(**options):
    face = after("", **options)
    face.tell(wifi=Wifi(Radio.HOTSPOT, "Chess-0000", attempt=Attempt(1, "Home", Outcome.WRONG_PASSWORD)))
    return face


@scene
def shutting_down(**options):
    face = after("e4", **options)
    face.tell(shutting_down=True)
    return face


@scene
def pairing(**options):
    face = after("", **options)
    face.tell(page=replace(face.view.page, pairing_code="204816"))
    return face


@scene
def bad_switch(**options):
    """Three pieces land on e4, and none is felt."""
    face = after("", **options)
    for touches in NEVER_ON_E4:
        face.touch(touches)
        face.wait(1500)
    return settled(face, 1500)


@scene
def switches_lost(**options):
    face = after("e4 e5 Nf3", **options)
    face.send(
        do.Fault(
            "switches",
            str(Failure(Symptom.SILENT, Chip("TCA9555", 2, 0x20, QUADRANT))),
            blinding=True,
            names_part=True,
        )
    )
    return face


@scene
def disk_full(**options):
    face = after("e4 e5 Nf3", **options)
    face.send(do.Fault("storage", say("Not saved: {cause}", cause=say("the disk is full")), unsaved=True))
    return face


@scene
def resting(**options):
    return settled(after(ITALIAN, **options), 7 * 60_000)


def in_the_lobby(options, **status):
    face = after("", **options)
    face.tell(online=Online("player", **status))
    return face


@scene
def challenged(**options):
    return in_the_lobby(
        options, challenges=(ListedGame("1", "Rival", terms_text("15+10", rated=True), timed=True),)
    )


@scene
def seeking(**options):
    return in_the_lobby(options, waiting=joined(", ", [say("Anyone"), terms_text("15+10", rated=True)]))


@scene
def challenge_declined(**options):
    return in_the_lobby(options, news=(1, say("{name} declined", name="Rival")))


@scene
def online_as_black(**options):
    return Joined(color=chess.BLACK, **options).has("e4")


@scene
def first_move_is_due(**options):
    return Joined(color=chess.BLACK, **options).has("e4", first_move_ms=27_500)


@scene
def only_on_send(**options):
    face = Joined(control="", **options).after("e4 e5")
    face.play("Nf3")
    return settled(face)


@scene
def send_this_move(**options):
    face = Joined(**options)
    face.touch("-d2 -e2 -f2 +d2 +f2 +e4")
    return settled(face)


@scene
def draw_offered_online(**options):
    return Joined(**options).after("e4 e5").online(offers=Offers(draw=chess.BLACK))
