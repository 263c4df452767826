"""The whole program in real time, on mock chips whose transfers block for their wire time.

The clocks show tenths, so the display is redrawn ten times a second while the reader follows a game.
Name any of start, idle, rest, builds and play to run only those.
"""

import compileall
import contextlib
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import chess

import boardctl
from boardctl.coach.engine import Cancelled, Effort, UciEngine
from boardctl.config import Config
from boardctl.devices.hardware import Scanned
from boardctl.devices.led_protocol import FRAME_MS
from boardctl.devices.picture import setup_commands
from boardctl.devices.process import ScannerProcess
from boardctl.devices.scanner import DOZE_MS, FAST_PERIOD_MS, HURRY_MS, REST_PERIOD_MS
from boardctl.devices.switches_gpio import TABLES
from boardctl.mock.demo import OPERA_GAME
from boardctl.mock.sensors import SKETCH_SCAN_MS
from boardctl.mock.table import touches_for
from boardctl.mock.world import World
from boardctl.reading.switches import DEBOUNCE_MS
from boardctl.runtime.assembly import assemble
from tests.benchmarks.bare_ports import BarePorts
from tests.benchmarks.targets import Targets
from tests.devices.builds import EXAMPLES, FOLDER
from tests.process import RunningBoard

SCAN_FLOOR_MS = 0.68
CLOCK = "15s+1s"
WATCHERS = 50
LOOK_S = 0.1  # after a touch: later than the lights, and before any blink
IDLE_S = 20
ROUNDS = 2
STARTS = 10
BUILDS = "matrix", "hc4067", "hc165", "serial", "spi-leds", "ht16k33"
# 2,016 bytes at 6.25 MHz; two HT16K33s of 18 bytes at 400 kHz
FRAME_FLOORS_MS = {"nano": FRAME_MS, "spi": 2.58, "ht16k33": 0.82}


@dataclass
class Sample:
    latencies: list = field(default_factory=list)
    gaps: list = field(default_factory=list)
    wire: list = field(default_factory=list)

    @property
    def median(self):
        return statistics.median(self.latencies)


def percentile(values, percent):
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


def touch(board, square, occupied):
    """Milliseconds until the strip changed, or None if it did not."""
    at = board.now()
    board.set_square(square, occupied)
    time.sleep(LOOK_S)
    lit_at, _ = board.shown
    return lit_at - at if lit_at > at else None


def play(running, sample, rng, moves=OPERA_GAME.moves):
    """Times each move's first lift and last drop."""
    board, position = running.board, chess.Board()
    for ply, move in enumerate(moves):
        touches = touches_for(position, move)
        for number, (square, occupied) in enumerate(touches):
            latency = touch(board, square, occupied)
            if ply and number in (0, len(touches) - 1):
                assert latency is not None, f"the lights ignored ply {ply + 1}"
                sample.latencies.append(latency)
            time.sleep(rng.uniform(0.15, 0.25))
        position.push(move)
        if not ply:
            board.take_scans()
        elif ply % 8 == 0:
            scans = board.take_scans()
            sample.gaps += [later.at - earlier.at for earlier, later in pairwise(scans)]
            sample.wire += [scan.wire for scan in scans]
    assert running.app.view.record.moves == moves


def lift_from_rest(running, sample, rng):
    for square in [*chess.SQUARES[8:16]] * 2:
        time.sleep(HURRY_MS / 1000 + rng.uniform(0.1, 0.2))
        sample.latencies.append(touch(running.board, square, False))
        time.sleep(0.2)
        running.board.set_square(square, True)


@contextlib.contextmanager
def alone(running):
    yield


@contextlib.contextmanager
def watched(running):
    command = [sys.executable, "-m", "tests.benchmarks.watchers", str(running.web.port), str(WATCHERS)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as crowd:
        assert crowd.stdout.readline() == "joined\n"
        yield
        assert int(crowd.communicate()[0]) > len(OPERA_GAME.moves)


@contextlib.contextmanager
def engine_thinking(running):
    """The coach's own engine class, on a thread as the coach has it, but never pausing."""
    done = threading.Event()

    def think():
        with contextlib.closing(UciEngine(cancelled=done.is_set)) as engine, contextlib.suppress(Cancelled):
            while not done.is_set():
                engine.best(chess.Board(), Effort(seconds=2))

    with ThreadPoolExecutor() as pool:
        thinking = pool.submit(think)
        try:
            time.sleep(1)
            yield
        finally:
            done.set()
        thinking.result()


def measure(company, hands, sample, seed, config=None, folder=None):
    config = config or Config()
    config = replace(config, web=replace(config.web, host="127.0.0.1", port=0))
    with (
        folder or tempfile.TemporaryDirectory() as folder,
        assemble(config, Path(folder), {"clock": CLOCK}, mock=True) as running,
        ThreadPoolExecutor() as pool,
    ):

        def sit_down():
            try:
                time.sleep(2)
                with company(running):
                    hands(running, sample, random.Random(seed))
            finally:
                running.app.stop()

        playing = pool.submit(sit_down)
        running.app.run(lambda now: None)
        playing.result()


def family(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    children = [int(child) for task in tasks for child in (task / "children").read_text().split()]
    return [pid, *(member for child in children for member in family(child))]


def cpu_seconds(pids):
    tasks = [task for pid in pids for task in Path(f"/proc/{pid}/task").iterdir()]
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def cpu_percents(seconds, *groups):
    """Of a core, for each group of processes, once they have come to rest."""
    time.sleep(3)
    before = list(map(cpu_seconds, groups))
    time.sleep(seconds)
    return [(cpu_seconds(pids) - used) / seconds * 100 for pids, used in zip(groups, before, strict=True)]


def resident_mb(pids):
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids)
    return pages * os.sysconf("SC_PAGESIZE") / 1e6


def measure_idle(targets):
    for name, text, limit in ("without the line", "", 2.5), ("with the line", "[i2c]\ninterrupt = 4", 1):
        with tempfile.TemporaryDirectory() as folder:
            (config := Path(folder, "config.toml")).write_text(text)
            with RunningBoard(folder, "--clock", "30", "--config", config) as board:
                pids = family(board.process.pid)
                for situation, moves in ("before a game", ""), ("with a clock running", "e4 e5 Nf3"):
                    board.play(moves)
                    [percent] = cpu_percents(IDLE_S, pids)
                    targets.at_most(f"CPU {situation}, {name}", percent, limit, "%")
                targets.at_most(f"resident memory of {len(pids)} processes", resident_mb(pids), 100, " MB")
                board.stop()


def time_start(folder):
    """Seconds from the launch to the first scan, as the mock bus saw it, and to READY."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"{folder}/notify")
        systemd.settimeout(60)
        command = [sys.executable, "-m", "boardctl", "run", "--mock", "--port", "0", "--data-dir", folder]
        environment, began = os.environ | {"NOTIFY_SOCKET": address}, time.monotonic()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
            try:
                assert systemd.recv(64) == b"READY=1"
                ready = time.monotonic()
                files = Path(f"/proc/{process.pid}/fd").iterdir()
                shared = next(file for file in files if "mock board" in os.path.realpath(file))
                scanned = World.from_buffer_copy(shared.read_bytes()).scan_times[0] / 1000
            finally:
                process.terminate()
    return scanned - began, ready - began


def measure_start(targets):
    """Each counts at its fastest, since other work on the machine only ever adds time."""
    # As pip has done for `chess`, and does on a Pi. With PYTHONDONTWRITEBYTECODE set, a checkout never is.
    assert compileall.compile_dir(boardctl.__path__[0], quiet=1)
    rounds = []
    for _ in range(STARTS):
        began = time.monotonic()
        subprocess.run([sys.executable, "-c", "import chess"], check=True)
        floor = time.monotonic() - began
        with tempfile.TemporaryDirectory() as folder:
            rounds.append((floor, *time_start(folder)))
    floor, scanned, ready = map(min, zip(*rounds, strict=True))
    print(f"import chess: {floor:.3f} s; first scan: {scanned:.3f} s; READY: {ready:.3f} s")
    targets.at_most("  first scan over import chess", scanned / floor, 1.5)
    targets.at_most("  READY over import chess", ready / floor, 5)


def measure_builds(targets):
    """The floor is the wait for a scan, the debounce, the scan, and the time to send a frame."""
    for name in BUILDS:
        config, sample = EXAMPLES[name], Sample()
        measure(alone, partial(play, moves=OPERA_GAME.moves[:17]), sample, 0, config)
        scan = statistics.median(sample.wire or [0])
        period = {"serial": SKETCH_SCAN_MS}.get(name) or max(
            FAST_PERIOD_MS, 2 * scan * (not config.expanders)
        )
        floor = period + DEBOUNCE_MS + scan + FRAME_FLOORS_MS[config.leds.driver]
        print(
            f"{name}: switch to LED {sample.median:.1f} ms, floor {floor:.1f} ms (n={len(sample.latencies)})"
        )
        targets.at_most("  median over floor", sample.median / floor, 1.2)


def measure_rest(targets):
    """The whole cost: the loop, and the scanner with its calls into Linux and its waits for the lines.

    A mock sleeps through those, and adds work of its own, so a scanner that polls is timed on bare ports.
    """
    for name in BUILDS:
        config = EXAMPLES[name]
        with (
            tempfile.TemporaryDirectory() as folder,
            RunningBoard(folder, "--config", FOLDER / f"{name}.toml") as board,
            contextlib.ExitStack() as stack,
        ):
            loop, *scanners = family(board.process.pid)
            targets.at_most(f"{name}: resident memory", resident_mb([loop, *scanners]), 100, " MB")
            polls = config.sensors.driver != "serial" and config.i2c.interrupt is None
            if polls:
                bare = stack.enter_context(contextlib.closing(ScannerProcess(config, BarePorts())))
                bare.channel.send(("set_up_display", setup_commands(config.display.chip)))
                scanners = [bare.pid]
            dozes_at = time.monotonic() + DOZE_MS / 1000
            [percent] = cpu_percents(5, [loop, *scanners])
            if config.sensors.driver in TABLES:
                print(f"  CPU while it watches for blinks, as between moves: {percent:.1f}%")
                time.sleep(dozes_at - time.monotonic())
                [percent] = cpu_percents(10, [loop, *scanners])
            targets.at_most("  CPU at rest", percent, 2.5, "%")
            if polls:
                assert {type(report) for reports in bare.channel.receive() for report in reports} == {Scanned}


def measure_play(targets):
    samples = {company: Sample() for company in (alone, watched, engine_thinking)}
    for seed in range(ROUNDS):
        for company, sample in samples.items():
            measure(company, play, sample, seed)
    at_rest = Sample()
    measure(alone, lift_from_rest, at_rest, 0)

    quiet = samples[alone]
    print(f"a scan on the wire: {statistics.median(quiet.wire):.2f} ms (floor {SCAN_FLOOR_MS} ms)")
    print(f"  {statistics.mean(quiet.wire):.3f} ms on average, with the health checks")
    targets.at_most(
        "gap between scans, 99th percentile", percentile(quiet.gaps, 99), 2 * FAST_PERIOD_MS, " ms"
    )
    for name, sample, period in ("in play", quiet, FAST_PERIOD_MS), ("from rest", at_rest, REST_PERIOD_MS):
        floor = period + DEBOUNCE_MS + SCAN_FLOOR_MS + FRAME_MS
        print(
            f"switch to LED {name}: median {sample.median:.1f} ms, 95th percentile "
            f"{percentile(sample.latencies, 95):.1f} ms, floor {floor:.1f} ms (n={len(sample.latencies)})"
        )
        targets.at_most("  median over floor", sample.median / floor, 1.2)
    for name, company in (f"{WATCHERS} watchers", watched), ("the engine thinking", engine_thinking):
        sample = samples[company]
        print(
            f"with {name}: median {sample.median:.1f} ms, 95th percentile "
            f"{percentile(sample.latencies, 95):.1f} ms; 99% of gaps in {percentile(sample.gaps, 99):.2f} ms"
        )
        targets.at_most("  over the median without", sample.median / quiet.median, 1.2)


def main():
    targets = Targets()
    parts = {
        "start": measure_start,
        "idle": measure_idle,
        "rest": measure_rest,
        "builds": measure_builds,
        "play": measure_play,
    }
    for name in sys.argv[1:] or parts:
        parts[name](targets)
    targets.finish()


if __name__ == "__main__":
    main()
