from chess import BLACK, WHITE

from boardctl.rules.clock import Clock
from boardctl.rules.timecontrol import parse_control


def running(text, turn=WHITE, **resumed):
    return Clock.new(parse_control(text), turn, **resumed).resumed(0)


def test_the_first_move_is_free_and_starts_the_opponents_clock():
    clock = Clock.new(parse_control("3+2"), WHITE)
    assert (clock.running, clock.flag_at, clock.left(WHITE, 99_000)) == (None, None, 180_000)
    clock = clock.after_move(99_000)
    assert (clock.running, clock.flag_at) == (BLACK, 279_000)
    assert (clock.left(WHITE, 100_000), clock.left(BLACK, 100_000)) == (182_000, 179_000)


def test_a_move_that_landed_in_time_counts_however_late_it_is_read():
    assert running("1+2").after_move(59_990).left(WHITE, 61_000) == 2_010


def test_a_move_that_landed_after_the_flag_earns_nothing():
    clock = running("1+2")
    assert clock.left(WHITE, 70_000) == 0
    assert clock.after_move(60_001).left(WHITE, 60_001) == 0


def test_bronstein_gives_back_no_more_than_was_used():
    clock = running("1b3")
    assert (clock.left(WHITE, 2_000), clock.flag_at) == (61_000, 63_000)
    assert clock.after_move(2_000).left(WHITE, 2_000) == 63_000
    assert clock.after_move(10_000).left(WHITE, 10_000) == 56_000


def test_a_simple_delay_passes_before_the_clock_counts():
    clock = running("1d3")
    assert (clock.left(WHITE, 2_000), clock.delay_left(2_000), clock.flag_at) == (60_000, 1_000, 63_000)
    assert clock.after_move(2_000).left(WHITE, 2_000) == 60_000
    assert clock.after_move(10_000).left(WHITE, 10_000) == 53_000


def test_a_pause_costs_nothing_and_does_not_renew_the_delay():
    clock = running("1d3").paused(2_000)
    assert (clock.running, clock.flag_at, clock.left(WHITE, 500_000)) == (None, None, 60_000)
    clock = clock.resumed(500_000).resumed(501_000)
    assert (clock.left(WHITE, 502_000), clock.flag_at) == (59_000, 561_000)


def test_a_move_during_a_pause_starts_the_clock_again():
    clock = running("1+2").paused(10_000).after_move(90_000)
    assert (clock.running, clock.left(WHITE, 91_000), clock.left(BLACK, 91_000)) == (BLACK, 52_000, 59_000)


def test_a_reply_that_lands_first_is_not_charged_twice():
    clock = running("1").after_move(5_000).after_move(4_950)
    assert (clock.left(WHITE, 5_000), clock.left(BLACK, 5_000)) == (55_000, 60_000)


def test_the_second_stage_comes_with_each_sides_fortieth_move():
    clock = running("40/90, 30+30")
    for _ in range(78):
        clock = clock.after_move(clock.since + 30_000)
    assert clock.left(WHITE, clock.since) == clock.left(BLACK, 0) == 90 * 60_000
    clock = clock.after_move(clock.since + 30_000)
    assert (clock.left(WHITE, 0), clock.left(BLACK, clock.since)) == (120 * 60_000, 90 * 60_000)
    for _ in range(101):
        clock = clock.after_move(clock.since + 30_000)
    assert clock.left(WHITE, clock.since) == clock.left(BLACK, 0) == 120 * 60_000


def test_a_last_stage_with_a_number_of_moves_repeats_also_when_black_starts():
    clock, minutes = running("2 moves in 1", BLACK), []
    for _ in range(8):
        mover, clock = clock.turn, clock.after_move(0)
        minutes.append(clock.left(mover, 0) / 60_000)
    assert minutes == [1, 1, 2, 2, 2, 2, 3, 3]


def test_a_later_stages_increment_waits_for_that_stage():
    clock = running("40/1+0, 1+30", left=(5_000, 5_000), plies=78).after_move(0)
    assert clock.left(WHITE, 0) == 65_000
    assert clock.after_move(0).after_move(0).left(WHITE, 0) == 95_000


def test_each_side_keeps_its_own_control():
    clock = running("5 vs 1+2").after_move(1_000).after_move(2_000)
    assert (clock.left(WHITE, 2_000), clock.left(BLACK, 2_000)) == (299_000, 61_000)


def test_a_resumed_game_has_both_times():
    clock = Clock.new(parse_control("5"), BLACK, left=(7_000, 9_000), plies=11)
    assert (clock.turn, clock.left(WHITE, 0), clock.left(BLACK, 0)) == (BLACK, 7_000, 9_000)


def test_adjusting_either_side_while_the_clock_runs():
    clock = running("1").adjusted(WHITE, 15_000, 10_000).adjusted(BLACK, -15_000, 10_000)
    assert (clock.left(WHITE, 10_000), clock.left(BLACK, 10_000), clock.flag_at) == (65_000, 45_000, 75_000)
    assert clock.adjusted(WHITE, -99_000, 20_000).flag_at == 20_000
    assert clock.adjusted(BLACK, -99_000, 20_000).left(BLACK, 20_000) == 0
