"""Times whole commands, and checks what they answer. Run it on an otherwise idle machine.

    python3 benches/run.py solve --peer DIR --peer-tables DIR
    python3 benches/run.py first --earlier BINARY
    python3 benches/run.py mine
    python3 benches/run.py boards
    python3 benches/run.py six
    python3 benches/run.py datasets
    python3 benches/run.py export --earlier BINARY
    python3 benches/run.py proofs
    python3 benches/run.py choices
    python3 benches/run.py games
    python3 benches/run.py reasons
    python3 benches/run.py lessons

It exits 1 if an answer is wrong or a limit is missed. docs/results.md has the figures.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MIB = 1 << 20
# The ending, the peer's program, the least speed-up, and White's longest win under dtc.
RACES = [
    ("KBBvKN", "rtbgen", 13, 66),
    ("KRBvKR", "rtbgen", 7, 59),
    ("KRNvKR", "rtbgen", 6, 33),
    ("KQRvKQ", "rtbgen", 2, 60),
    ("KQvKR", "rtbgen", 2, 31),
    ("KRPvKR", "rtbgenp", 9, 60),
]
# A first question in each ending, and its result.
FIRST_PROBES = [
    ("KRPvKR", "8/8/4k3/8/4P3/r7/4K3/7R w", "draw"),
    ("KPPvKP", "8/8/4k3/1p6/8/4KP2/6P1/8 w", "win"),
]
# The shipped lexical strategies that are proved, by the seconds that `prove` may take.
PROOFS = {
    1: "krk-huberman krk-capablanca krk-induced kqk-staged kqk-induced kpk-promotion kpk-induced",
    15: "kbbk-staged kbbk-induced kbnk-staged kbnk-induced kqkr-induced krkb-induced krkn-induced",
    20: "kbbkn-plain-16",
    180: "kbbkn-induced",
}


@dataclass
class Run:
    seconds: float
    peak_mib: float
    output: str
    cpu_seconds: float


def timed(command: list[str], environment: dict[str, str] | None = None) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | (environment or {})) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    peak = usage.ru_maxrss / (MIB if sys.platform == "darwin" else 1024)
    return Run(time.perf_counter() - start, peak, output, usage.ru_utime + usage.ru_stime)


@dataclass
class Bench:
    binary: str
    tables: Path
    missed: int = 0

    def run(self, *arguments: str, threads: int = 2) -> Run:
        options = ["--tables", str(self.tables), "--threads", str(threads), "--json", "--quiet"]
        return timed([self.binary, *arguments, *options])

    def ask(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments).output)

    def solve_again(self, ending: str, threads: int = 2) -> Run:
        """Solves one table, with those that it converts to already built."""
        Path(self.ask("solve", ending)["path"]).unlink()
        os.sync()
        return self.run("solve", ending, threads=threads)

    def show(self, line: str, holds: bool) -> None:
        print(line if holds else f"{line}  MISSED", flush=True)
        self.missed += not holds


def solve(bench: Bench, peer: Path | None, peer_tables: Path | None, repeats: int) -> None:
    for ending, program, least, longest in RACES:
        ours, theirs = [], []
        for _ in range(repeats):
            ours.append(bench.solve_again(ending))
            if peer:
                folders = {"RTBWDIR": str(peer_tables), "RTBPATH": str(peer_tables)}
                theirs.append(timed([str(peer / program), "-t", "2", "-g", ending], folders).seconds)
        seconds, peak = statistics.median(run.seconds for run in ours), max(run.peak_mib for run in ours)
        megabytes = json.loads(ours[0].output)["bytes"] / 1e6
        line = f"{ending}: {seconds:.3f} s, {peak:.0f} MiB, {megabytes:.1f} MB on disk"
        holds = bench.ask("stats", ending)["white_to_move"]["longest_win"] == longest
        holds &= peak <= 400 and (ending != "KBBvKN" or megabytes <= 25)
        if theirs:
            ratio = statistics.median(theirs) / seconds
            line += f"; peer {statistics.median(theirs):.2f} s, {ratio:.1f}x"
            holds &= ratio >= least
        bench.show(line, holds)
    pairs = [[bench.solve_again("KBBvKN", threads).seconds for threads in (1, 2)] for _ in range(9)]
    gain = statistics.median(one / two for one, two in pairs)
    bench.show(f"KBBvKN, two threads against one: {gain:.2f}x", gain >= 1.7)
    probes = [bench.run("probe", "7B/6n1/5k2/8/8/7B/8/K7 w") for _ in range(21)]
    milliseconds = 1000 * statistics.median(run.seconds for run in probes)
    bench.show(f"one probe: {milliseconds:.1f} ms", milliseconds <= 20 and json.loads(probes[0].output)["depth"] == 66)


def first(bench: Bench, earlier: str | None) -> None:
    """Times a probe from an empty folder, beside the same by the first release."""
    for ending, position, result in FIRST_PROBES:
        run = Bench(bench.binary, bench.tables / ending).run("probe", position)
        answer = json.loads(run.output)
        line = f"first probe in {ending}: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB"
        holds = answer["result"] == result and run.peak_mib <= 1024
        if earlier:
            before = Bench(earlier, bench.tables / f"{ending}-earlier").run("probe", position)
            line += f"; earlier {before.seconds:.1f} s, {before.seconds / run.seconds:.1f}x"
            holds &= before.seconds >= 3 * run.seconds and json.loads(before.output)["moves"] == answer["moves"]
        bench.show(line, holds)


def mine(bench: Bench) -> None:
    run = bench.run("solve", "KBBvKN")
    bench.show(f"solve KBBvKN from an empty cache: {run.seconds:.2f} s", run.seconds < 12)
    for ending, seconds, rows, horizon in [("KRvK", 20, 50_015, 2), ("KBBvKN", 600, 85_412_684, 16)]:
        bench.ask("tables", "remove", "--all")
        run = bench.run("mine", ending, "-o", str(bench.tables.parent / ending))
        summary = json.loads(run.output)
        proof = summary["strategy"]
        right = summary["dataset"]["rows"] == rows and proof["proved"] == proof["won"] and proof["plain"]
        bench.show(
            f"mine {ending}: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB; "
            f"horizon {proof['horizon']}, {proof['goals']} goals",
            right and run.seconds < seconds and run.peak_mib < 6144 and proof["horizon"] <= horizon,
        )
    bench.ask("tables", "remove", "--all")
    run = bench.run("mine", "KRPvKR", "-o", str(bench.tables.parent / "KRPvKR"))
    methods = json.loads(run.output)["methods"]
    right = len(methods) >= 3 and all(method["proved"] == method["won"] > 0 for method in methods)
    bench.show(
        f"mine KRPvKR: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB; {len(methods)} methods",
        right and run.seconds < 900 and run.peak_mib < 8192,
    )


def boards(bench: Bench) -> None:
    for board, seconds, figure, expected in [("12x8", 5, "longest_win", 73), ("16x16", 300, "mutual_zugzwangs", 21)]:
        run, stats = bench.run("solve", "KQvKR", "--board", board), bench.ask("stats", "KQvKR", "--board", board)
        found = (stats | stats["white_to_move"])[figure]
        bench.show(
            f"KQvKR on {board}: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB; {figure} {found}",
            found == expected and run.seconds <= seconds and run.peak_mib <= 6144,
        )


def six(bench: Bench) -> None:
    run = bench.run("solve", "KRNvKNN")
    longest = bench.ask("stats", "KRNvKNN")["white_to_move"]["longest_win"]
    bench.show(
        f"KRNvKNN: {run.seconds:.0f} s, {run.peak_mib:.0f} MiB; longest win {longest}",
        longest == 243 and run.seconds <= 3600 and run.peak_mib <= 20 * 1024,
    )


def datasets(bench: Bench) -> None:
    bench.run("solve", "KBBvKN")
    path = bench.tables.parent / "rows.parquet"
    for options, least in [([], 3e6), (["--optimal", "--shard", "4/8"], 3e5)]:
        run = bench.run("export", "KBBvKN", "-o", str(path), *options)
        written = json.loads(run.output)
        rate = written["rows"] / run.seconds
        bench.show(
            f"export KBBvKN {' '.join(options)}: {written['rows']:,} rows, {run.seconds:.1f} s, {rate:,.0f} rows/s, "
            f"{run.peak_mib:.0f} MiB, {path.stat().st_size / 1e6:.0f} MB",
            rate >= least and run.peak_mib < 2048 and (bool(options) or written["rows"] == 85_412_684),
        )
    run = bench.run("find", "KBBvKN", "--where", "knight_distance == 1 and king_distance == 1 and summed_distance > 2")
    bench.show(f"find: {run.seconds:.2f} s", run.seconds < 2 and json.loads(run.output)["positions"] > 0)
    run = bench.run("learn", "KBBvKN")
    learned = json.loads(run.output)
    bench.show(
        f"a tree on KBBvKN: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB, {learned['errors']:,} errors",
        run.seconds <= 120 and run.peak_mib <= 4096 and learned["rows"] == 85_412_684,
    )


def export(bench: Bench, earlier_binary: str, repeats: int) -> None:
    """Writes all of KBBvKN with this build and an earlier one in turn, each from its own table."""
    builds = {"this build": bench, "earlier": Bench(earlier_binary, bench.tables.with_name("earlier-tables"))}
    runs: dict[str, list[Run]] = {name: [] for name in builds}
    path = bench.tables.parent / "rows.parquet"
    for build in builds.values():
        build.run("solve", "KBBvKN")
    for _ in range(repeats):
        for name, build in builds.items():
            path.unlink(missing_ok=True)
            run = build.run("export", "KBBvKN", "-o", str(path))
            runs[name].append(run)
            bench.show(
                f"{name}: {run.seconds:.1f} s, {run.cpu_seconds:.1f} CPU s, {run.peak_mib:.0f} MiB, "
                f"{path.stat().st_size / 1e6:.0f} MB",
                json.loads(run.output)["rows"] == 85_412_684,
            )
    pairs = list(zip(*runs.values(), strict=True))
    ratio = statistics.median(theirs.seconds / ours.seconds for ours, theirs in pairs)
    cpu_ratio = statistics.median(theirs.cpu_seconds / ours.cpu_seconds for ours, theirs in pairs)
    bench.show(f"{ratio:.2f}x, and {cpu_ratio:.2f}x in CPU time", ratio >= 1.6)


def learners(bench: Bench) -> None:
    """Raises the memory limit to what each refusal asks for, and compares the last with what the learner takes."""
    for arguments in [
        "KRvKN --learner tree --exact --turn white",
        "KRvKN --learner list --steps 2",
        "KRvK --target optimal",
    ]:
        bench.run("solve", arguments.split()[0])
        command = [bench.binary, "learn", *arguments.split(), "--tables", str(bench.tables), "--threads=2", "--quiet"]
        limit_mib = 16.0
        while True:
            limit = {"ENDLORE_MEMORY_GIB": str(limit_mib / 1024)}
            refusal = subprocess.run(command, capture_output=True, text=True, env=os.environ | limit, check=False)
            needed = re.search(r"needs about ([0-9.]+) ([MG])iB", refusal.stderr)
            if not needed:
                break
            limit_mib = 1.05 * float(needed[1]) * (1024 if needed[2] == "G" else 1)
        peak_mib = timed(command, limit).peak_mib
        line = f"learn {arguments}: asks for {limit_mib:.0f} MiB, and takes {peak_mib:.0f}"
        bench.show(line, limit_mib / 2 <= peak_mib <= 2 * limit_mib)


def proofs(bench: Bench) -> None:
    for seconds, names in PROOFS.items():
        for name in names.split():
            bench.run("solve", name.split("-")[0])
            run = bench.run("prove", name)
            proof = json.loads(run.output)
            line = f"prove {name}: {run.seconds:.2f} s, {run.peak_mib:.0f} MiB"
            bench.show(line, run.seconds <= seconds and proof["proved"] == proof["won"])


def choices(bench: Bench) -> None:
    path = str(bench.tables.parent / "choices.parquet")
    for ending, name in [("KBNvK", "kbnk-plain-4"), ("KQvKR", "kqkr-plain-8"), ("KBBvKN", "kbbkn-plain-16")]:
        bench.run("solve", ending)
        proof = bench.run("prove", name)
        plain = bench.run("export", ending, "-o", path)
        run = bench.run("export", ending, "-o", path, "--strategy", name)
        ratio = run.seconds / (proof.seconds + plain.seconds)
        bench.show(
            f"export {ending} --strategy {name}: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB; "
            f"{ratio:.1f} times a proof ({proof.seconds:.1f} s) and a plain export ({plain.seconds:.1f} s)",
            json.loads(run.output)["rows"] == json.loads(plain.output)["rows"] and ratio <= 5 and run.peak_mib <= 6144,
        )
    for ending, name, sampled in [("KRvK", "krk-bratko", False), ("KQvKR", "kqkr-induced", True)]:
        run = bench.run("compare", ending, name)
        effort = json.loads(run.output)["strategies"][1]["effort"]
        line = f"compare {ending} {name}: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB, {effort['classes']:,} classes"
        bench.show(line, effort["sampled"] == sampled and effort["saving"]["mean"] > 1)


def games(bench: Bench) -> None:
    """Annotates 10,000 games of seeded random moves: whole games, and then games that lie wholly within the tables."""
    import chess.pgn

    chosen, path = random.Random(0), bench.tables.parent / "games.pgn"

    def play(fen: str, plies_in_tables: int) -> str:
        """Captures whenever it can until four men are left, and then avoids doing so."""
        board = chess.Board(fen)
        while plies_in_tables and board.ply() < 300 and (moves := list(board.legal_moves)):
            is_early = board.occupied.bit_count() > 4
            board.push(chosen.choice([move for move in moves if board.is_capture(move) == is_early] or moves))
            plies_in_tables -= not is_early
        return f"{chess.pgn.Game.from_board(board)}\n\n"

    endings = [bench.ask("find", name, "--where=depth == 15", "--limit=250")["fens"] for name in ("KQvKR", "KBNvK")]
    for name, starts, plies, limit in [
        ("whole games", [chess.STARTING_FEN] * 500, 30, 10),
        ("endings", endings[0] + endings[1], 80, None),
    ]:
        text = "".join(play(fen, plies) for fen in starts)
        path.write_text(text)
        bench.run("annotate", str(path))
        path.write_text(text * 20)
        run = bench.run("annotate", str(path), "--reasons=none")
        marked = [len(json.loads(line)["moves"]) for line in run.output.splitlines()]
        bench.show(
            f"annotate: {len(marked):,} {name}, {path.stat().st_size / 1e6:.1f} MB, {sum(marked):,} moves marked, "
            f"{run.seconds:.1f} s, {run.peak_mib:.0f} MiB",
            len(marked) == 10_000 and (limit is None or run.seconds < limit),
        )


def reasons(bench: Bench) -> None:
    """Finds the landmarks of KBBvKN and KRPvKR, and explains every move of seeded positions in the commonest endings."""
    bench.ask("solve", "KBBvKN")
    run = bench.run("landmarks", "KBBvKN")
    is_right = json.loads(run.output)["landmarks"][0]["name"] == "kling_horwitz"
    bench.show(f"landmarks KBBvKN: {run.seconds:.1f} s", is_right and run.seconds < 60)
    bench.ask("solve", "KRPvKR")
    run = bench.run("landmarks", "KRPvKR", "--general")
    has_bridge = "Ke6 Rc4 Pe7 kb7" in [landmark["men"] for landmark in json.loads(run.output)["landmarks"]]
    bench.show(f"landmarks KRPvKR --general: {run.seconds:.1f} s", has_bridge and run.seconds < 60)
    for ending in ("KPvK", "KRvKP", "KQvKR", "KRBvKR", "KRPvKR"):
        fens = bench.ask("find", ending, "--where=only_move", "--limit=25")["fens"]
        runs = [bench.run("why", fen) for fen in fens]
        milliseconds = 1000 * statistics.median(run.seconds for run in runs)
        has_reasons = any(move["reasons"] for run in runs for move in json.loads(run.output)["moves"])
        bench.show(f"why in {ending}: {milliseconds:.0f} ms at the median", has_reasons and milliseconds < 100)


def lessons(bench: Bench) -> None:
    """Writes the lesson of KBNvK's method, and a worksheet, with their tables built."""
    bench.ask("solve", "KBNvK")
    run = bench.run("lesson", "kbnk-plain-6")
    main = json.loads(run.output)["method"]["main"]
    bench.show(f"lesson kbnk-plain-6: {run.seconds:.1f} s", main[-1]["line"][-1]["san"].endswith("#"))
    bench.ask("solve", "KRvKP")
    run = bench.run("worksheet", "KRvKP")
    bench.show(f"worksheet KRvKP: {run.seconds:.1f} s", len(json.loads(run.output)["exercises"]) == 12)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "suite",
        choices=[
            "solve",
            "first",
            "mine",
            "boards",
            "six",
            "datasets",
            "export",
            "learners",
            "proofs",
            "choices",
            "games",
            "reasons",
            "lessons",
        ],
    )
    parser.add_argument("--binary", default="target/release/endlore")
    parser.add_argument("--peer", type=Path, help="the folder with Syzygy's rtbgen and rtbgenp")
    parser.add_argument("--peer-tables", type=Path, help="its .rtbw files for the endings that these convert to")
    parser.add_argument("--earlier", help="a build of release 0.1, for the first probes and for `export`")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each race, of which the median counts")
    parser.add_argument("--keep", type=Path, help="a new folder to work in and keep")
    options = parser.parse_args()
    if bool(options.peer) != bool(options.peer_tables):
        parser.error("--peer and --peer-tables go together")
    if options.suite == "export" and not options.earlier:
        parser.error("`export` needs --earlier")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists, and a benchmark starts from nothing")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.binary, (options.keep or Path(scratch)) / "tables")
        if options.suite == "solve":
            solve(bench, options.peer, options.peer_tables, options.repeats)
        elif options.suite == "first":
            first(bench, options.earlier)
        elif options.suite == "export":
            export(bench, options.earlier, options.repeats)
        else:
            suites = (mine, boards, six, datasets, learners, proofs, choices, games, reasons, lessons)
            {suite.__name__: suite for suite in suites}[options.suite](bench)
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
