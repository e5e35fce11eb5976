"""Times `endlore serve` with its tables built, and checks what it answers. Run it on an otherwise idle machine.

    python3 benches/serve.py [--binary target/release/endlore] [--ending KRPvKR]

It exits 1 if an answer is wrong or a limit is missed. It reads the server's memory from /proc, so it needs Linux.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

CLIENTS = 50
REQUESTS_PER_CLIENT = 100
POSITIONS = 1000
MEDIAN_LIMIT_MS = 20
MEMORY_GIB = 1


@dataclass
class Case:
    """A position, and what the command line says of it."""

    fen: str
    result: str
    depth: int | None


@dataclass
class Timing:
    milliseconds: float
    is_right: bool


def random_fen(ending: str, chosen: random.Random) -> str:
    white, black = ending.split("v")
    men = white + black.lower()
    squares = ["1"] * 64
    for man, square in zip(men, chosen.sample(range(64), len(men)), strict=True):
        squares[square] = man
    return "/".join("".join(squares[start : start + 8]) for start in range(0, 64, 8)) + " " + chosen.choice("wb")


def cases(endlore: list[str], ending: str) -> list[Case]:
    """Seeded legal positions from all over the table, so that few share a block of its file."""
    chosen = random.Random(0)
    fens = "\n".join(random_fen(ending, chosen) for _ in range(3 * POSITIONS))
    command = [*endlore, "probe", "--file", "-", "--json"]
    # It exits 2, for the positions that are not legal.
    probed = subprocess.run(command, input=fens, capture_output=True, text=True, check=False)
    answers = [json.loads(line) for line in probed.stdout.splitlines()]
    return [Case(each["fen"], each["result"], each["depth"]) for each in answers if "error" not in each][:POSITIONS]


def client(host: str, commands: list[str], asked: list[Case]) -> list[Timing]:
    """Asks about each position over one connection, with each of some commands in turn."""
    connection = HTTPConnection(host)
    timings = []
    for place, case in enumerate(asked):
        start = time.perf_counter()
        connection.request("POST", f"/api/{commands[place % len(commands)]}", json.dumps({"position": case.fen}))
        response = connection.getresponse()
        answer = json.load(response)
        is_right = response.status == 200 and Case(answer["fen"], answer["result"], answer["depth"]) == case
        timings.append(Timing(1000 * (time.perf_counter() - start), is_right))
    connection.close()
    return timings


def show(title: str, timings: list[Timing], limit: float = float("inf")) -> bool:
    times = [timing.milliseconds for timing in timings]
    median = statistics.median(times)
    errors = sum(not timing.is_right for timing in timings)
    holds = errors == 0 and median < limit
    figures = f"median {median:.2f} ms, 99th percentile {statistics.quantiles(times, n=100)[-1]:.1f} ms"
    print(f"{title}: {len(times):,} requests, {errors} errors, {figures}{'' if holds else '  MISSED'}", flush=True)
    return holds


def measure(host: str, process: int, asked: list[Case]) -> bool:
    holds = show("one client, probe", client(host, ["probe"], asked), MEDIAN_LIMIT_MS)
    holds &= show("one client, why", client(host, ["why"], asked[:REQUESTS_PER_CLIENT]))
    shares = [random.Random(seed).sample(asked, REQUESTS_PER_CLIENT) for seed in range(CLIENTS)]
    with ThreadPoolExecutor(CLIENTS) as pool:
        crowd = pool.map(lambda share: client(host, 9 * ["probe"] + ["why"], share), shares)
        holds &= show(f"{CLIENTS} clients, nine probes to a why", [timing for each in crowd for timing in each])
    peak_mib = int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    fits = peak_mib < 1024 * MEMORY_GIB
    print(f"the server's peak: {peak_mib:.0f} MiB, under a limit of {MEMORY_GIB} GiB{'' if fits else '  MISSED'}")
    return holds and fits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", default="target/release/endlore")
    parser.add_argument("--ending", default="KQvKR")
    parser.add_argument("--tables", help="a folder of tables to use, in place of an empty one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        endlore = [options.binary, "--tables", options.tables or scratch, "--quiet"]
        subprocess.run([*endlore, "solve", options.ending], check=True, stdout=subprocess.DEVNULL)
        asked = cases(endlore, options.ending)
        limited = os.environ | {"ENDLORE_MEMORY_GIB": str(MEMORY_GIB)}
        with subprocess.Popen(
            [*endlore, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True, env=limited
        ) as server:
            try:
                url = server.stdout.readline().strip() if server.stdout else ""
                return int(not measure(url.removeprefix("http://"), server.pid, asked))
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
