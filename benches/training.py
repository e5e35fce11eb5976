"""Times what a training loop waits for: the environment's steps, and batches of planes. Each uses one core.

It exits 1 if an answer is wrong or a limit is missed. docs/results.md has the figures.
"""

import sys
import time
from collections.abc import Callable

import endlore
from endlore.environment import EndgameEnv, EndgameVectorEnv


def rate(name: str, count: int, work: Callable[[], bool], least: float = 0) -> bool:
    start = time.perf_counter()
    cpu_start = time.process_time()
    is_right = work()
    per_second = count / (time.perf_counter() - start)
    per_cpu_second = count / (time.process_time() - cpu_start)
    holds = is_right and per_second >= least
    print(f"{name}: {per_second:,.0f} a second, {per_cpu_second:,.0f} a CPU second{'' if holds else '  MISSED'}")
    return holds


def vectorised(games: int, steps: int, least: float = 0) -> bool:
    """The learner plays best moves, and the time includes choosing them."""
    envs = EndgameVectorEnv("KRvK", games)

    def play() -> bool:
        _, info = envs.reset(seed=0)
        wins = 0
        ended = 0
        for _ in range(steps):
            _, rewards, terminated, _, info = envs.step(info["regrets"].argmin(axis=1))
            wins += rewards.sum()
            ended += terminated.sum()
        return bool(wins == ended > 0)

    return rate(f"steps of {games} games of KRvK", games * steps, play, least)


def single(steps: int) -> bool:
    env = EndgameEnv("KRvK")

    def play() -> bool:
        _, info = env.reset(seed=0)
        for _ in range(steps):
            _, reward, terminated, _, info = env.step(info["regrets"].argmin())
            if terminated:
                if reward != 1:
                    return False
                _, info = env.reset()
        return True

    return rate("steps of one game of KRvK", steps, play)


def batches(ending: str, size: int, count: int) -> bool:
    stream = endlore.Ending(ending).dataset().planes().batches(size, epochs=count, augment=True, drop_last=True)

    def read() -> bool:
        return all(stream[number]["planes"].shape[0] == size for number in range(count))

    return rate(f"shuffled and turned rows of {ending}", size * count, read)


if __name__ == "__main__":
    endlore.set_progress(False)
    held = [vectorised(256, 2000, least=100_000), vectorised(16, 10_000), single(20_000)]
    held += [batches(ending, 1024, 500) for ending in ("KRvK", "KBBvKN")]
    sys.exit(not all(held))
