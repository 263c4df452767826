"""The fields, and what the guide says of them."""

import math
from dataclasses import replace

import numpy as np
import pytest

from hardware import felt, felt_area, field
from hardware.boards import figures
from hardware.boards.dimensions import Grid
from hardware.sensing import hand_wired
from tests.benchmarks import bench_sensing as bench
from tests.hardware.pages import read, table
from tests.simulation.games import lines, play

PCB = Grid(55).sensing
designs = pytest.mark.parametrize(
    "sensing",
    [build for size in (50, 51, 55, 65) for build in (Grid(size).sensing, hand_wired(size))],
    ids=lambda sensing: f"{sensing.square} mm, gap {sensing.gap:.1f}",
)


def test_the_field_is_a_dipoles_from_afar_and_nothing_under_the_middle():
    moment = field.REMANENCE_MT * math.pi * 4**2 * 3
    x, z = 200, 100
    dipole = 3 * moment * x * z / (4 * math.pi * math.hypot(x, z) ** 5)
    assert field.along_reed(8, 3, z - 1.5, x) == pytest.approx(dipole, rel=0.01)
    assert field.along_reed(8, 3, 6, 0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("place", [0j, 11 - 3j, -48 + 5j, 110 + 55j])
def test_the_tables_of_fields_agree_with_the_formula(place):
    wanted = [field.along_reed(*PCB.magnet, PCB.gap, x - place.real, y - place.imag) for x, y in PCB.reeds]
    assert felt.fields(PCB, np.array([place]))[:, 0] == pytest.approx(wanted, rel=0.02)


@designs
def test_the_bench_trials_pass_with_any_reed_of_the_grade(sensing):
    assert all(f"within {figures.BENCH_MM} mm" in read(page) for page in ("bench.md", "build.md"))
    assert [figure.name for figure in figures.field(sensing) if figure.margin < 1] == []
    corners = np.array([1 - 1j, -1 + 1j]) * sensing.square / 4
    strengths = abs(felt.fields(sensing, corners))
    assert strengths.diagonal().min() > sensing.closes[1]
    assert np.fliplr(strengths).diagonal().max() < sensing.closes[0], "the other reed would hide a dead one"


def test_each_margin_of_the_field_can_fail():
    def failed(**changes):
        return [figure.margin < 1 for figure in figures.field(replace(PCB, **changes))]

    assert failed(magnet=(8, 3)) == [True, False, False]
    assert failed(magnet=(15, 5)) == [False, True, True]


def test_one_reeds_iron_acts_on_another_as_a_dipole_from_afar_and_as_the_guide_says():
    moment = 1600 * math.pi * 0.51**2 / 4 * 20
    far_apart = replace(PCB, reeds=((0, -100), (0, 100)))
    assert felt.from_other_reed(far_apart) == pytest.approx(moment / (4 * math.pi * 200**3), rel=0.02)
    most = max(felt.from_other_reed(sensing) for sensing in bench.DESIGNS.values())
    assert f"at most {most:.2f} mT" in read("sensing.md")


def test_the_guides_figures_for_the_moulded_reed_follow_from_what_it_assumes():
    rows = table("sensing.md", "Reed")
    assert len(rows) == 3
    for _, length, per_turn, missed in (row.values() for row in rows):
        sensing = replace(PCB, length=float(length), mt_an_ampere_turn=float(per_turn))
        assert f"{bench.would_miss(sensing):.1f}%" == missed


def test_pawns_slide_apart_where_the_push_between_dipoles_beats_their_friction():
    # 12 × 3 mm of N35 is 0.324 A m² and 2.5 g, and two of them 30 mm apart push with 38.9 mN.
    push = 38.9 * (30 / felt.pushes_within((12, 3))) ** 4
    assert push == pytest.approx(0.3 * 9.81 * 8.5, rel=0.01)


def test_the_saved_descriptions_and_picture_are_todays(tmp_path):
    assert read("pcb/sensing.json") == PCB.json(), "run make -C hardware boards"
    felt_area.write(tmp_path)
    for name in ("sensing.json", "felt-area.svg"):
        assert (tmp_path / name).read_text(encoding="utf-8") == read(name), "run make -C hardware"


@pytest.mark.parametrize("name", bench.DESIGNS)
def test_under_one_club_landing_in_a_hundred_would_close_no_reed(name):
    assert bench.would_miss(bench.DESIGNS[name]) < bench.MOST_UNFELT


def test_the_search_by_fields_foretells_whole_games():
    sensing = bench.ONE_REED
    games = [
        play(moves, "club", bench.simulated(sensing), seed) for seed, moves in enumerate(lines(range(20)))
    ]
    weak = [landing.weak for game in games for ply in game.plies for landing in ply.landings]
    assert 100 * np.mean(weak) == pytest.approx(bench.would_miss(sensing), rel=0.35)


def test_held_reeds_are_counted_only_where_a_magnet_reaches_the_next_square():
    [moves] = lines([1])
    held = [
        bench.held(play(moves, "club", bench.simulated(replace(PCB, magnet=magnet)), 1))
        for magnet in ((8, 3), (20, 6))
    ]
    assert held[0] == 0 < held[1]


def test_the_guide_has_the_benchmarks_rows():
    rows = [*table("sensing.md", "Build"), *table("sensing.md", "Board")]
    assert [next(iter(row.values())) for row in rows] == list(bench.ROWS)
