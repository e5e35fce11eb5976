"""An ending as a Gymnasium environment, single or vectorised. Importing this registers `endlore/Endgame-v0`."""

import re
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._bridge import Json, Side, encode, progress
from ._native import EndloreError
from .ending import Ending
from .planes import Arrays, Encoding, Planes, encoding_of
from .positions import fen

__all__ = ["EndgameEnv", "EndgameVectorEnv"]

Depth: TypeAlias = int | tuple[int, int] | range
Observation: TypeAlias = NDArray[Any]

_INFO = ("action_mask", "regrets", "regret", "illegal", "result", "depth")


def _skill(defender: str) -> int:
    """The moves in a hundred that a defender does not guess."""
    named = {"perfect": "fallible-100", "random": "fallible-0"}.get(defender, defender)
    if match := re.fullmatch(r"fallible-(100|\d\d?)", str(named)):
        return int(match[1])
    raise EndloreError(f"a defender is `perfect`, `random` or such as `fallible-90`, not `{defender}`")


def _starts(side: Side, depth: Depth | None, where: str | None) -> str:
    """The condition in which games start. As in a proof, White is to win and Black to hold a draw, unless it says more."""
    if depth is None:
        return where or ("win" if side == "white" else "draw")
    if isinstance(depth, range) and depth.step == 1:
        depth = depth.start, depth.stop - 1
    bounds = np.ravel(depth)
    if isinstance(depth, range) or bounds.dtype.kind not in "iu" or len(bounds) not in (1, 2):
        raise EndloreError(f"`depth` is a whole number, or the least and the greatest, not `{depth}`")
    least, most = bounds[0], bounds[-1]
    conditions = ["win"] if side == "white" else ["not draw"]
    conditions += [f"depth >= {least}", f"depth <= {most}"]
    return " and ".join([f"({where})", *conditions] if where else conditions)


class _Games:
    """What the two environments share: some native games, and how they stood after the last step."""

    def __init__(
        self,
        ending: str | Ending,
        games: int,
        *,
        side: Side = "white",
        depth: Depth | None = None,
        where: str | None = None,
        defender: str = "perfect",
        max_moves: int | None = 100,
        flat: bool = False,
        like: Planes | Encoding | None = None,
    ) -> None:
        if games < 1 or (max_moves is not None and max_moves < 1):
            raise EndloreError("`num_envs` and `max_moves` are at least 1")
        if side not in ("white", "black"):
            raise EndloreError(f"`side` is `white` or `black`, not `{side}`")
        ending = Ending(ending) if isinstance(ending, str) else ending
        given = encoding_of(like)
        terms = {"side": side, "skill": _skill(defender), "max_moves": max_moves, "games": games}
        self._request = ending._request(**terms, like=given._request() if given else None)
        self._side = side
        self._usual: Json = {"depth": depth, "where": where}
        self._open(_starts(side, depth, where))
        self.encoding = given or Encoding._of(self.native.legend(), [self.native.ending()], flat, np.float32)
        self.observation_space = Box(0, 1, self.encoding.shape, self.encoding.dtype.type)
        self.action_space: Discrete[np.int64] = Discrete(self.encoding.actions)
        self._latest: Arrays | None = None

    def _open(self, starts: str) -> None:
        with progress() as show:
            self.native = _native.Episodes(encode(self._request | {"starts": starts}), show)
        self._starts = starts

    @property
    def latest(self) -> Arrays:
        if self._latest is None:
            raise gymnasium.error.ResetNeeded("no game has started; call `reset` first")
        return self._latest

    def reset(self, random: np.random.Generator, options: Json | None) -> Arrays:
        options = dict(options or {})
        position = options.pop("position", None)
        if unknown := options.keys() - self._usual.keys():
            raise EndloreError(f"the options of `reset` are `position`, `depth` and `where`, not `{min(unknown)}`")
        self._latest = None
        if (starts := _starts(self._side, **self._usual | options)) != self._starts:
            self._open(starts)
        seed = int(random.integers(1 << 63))
        self._latest = self.encoding._arrays(self.native.reset(seed, None if position is None else fen(position)))
        return self._latest

    def step(self, actions: ArrayLike) -> Arrays:
        actions = np.asarray(actions)
        if actions.dtype.kind not in "iu" or actions.size != len(self.latest["planes"]):
            count = len(self.latest["planes"])
            raise EndloreError(
                f"a step takes a whole number for each of {count} games, not {actions.dtype} {actions.shape}"
            )
        self._latest = self.encoding._arrays(self.native.step(actions.astype(np.int64).ravel()))
        return self._latest


def _check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, "ansi"):
        raise EndloreError(f"the only render mode is `ansi`, not `{render_mode}`")


class EndgameEnv(gymnasium.Env[Observation, np.int64], EzPickle):
    """One side of an ending, against a defender who has the table.

    An observation is a position's planes and an action a move, as in `Dataset.planes`. A game ends at mate, stalemate, a
    capture or a promotion, with a reward of 1, 0 or -1 by the table. An illegal action loses it.

    | Option | Says |
    |---|---|
    | `side` | whom the learner plays: `white`, from won positions, or `black`, from drawn ones |
    | `depth`, `where` | to start instead at a depth, between two depths, or where a condition holds |
    | `defender` | `perfect`, `random`, or such as `fallible-90`, who guesses one move in ten |
    | `max_moves` | when a game is truncated: after 100 of the learner's moves, or never if None |
    | `flat`, `like` | the form of the planes |

    `reset` takes the options `position`, `depth` and `where`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, ending: str | Ending = "KRvK", *, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, ending, render_mode=render_mode, **options)
        _check_render_mode(render_mode)
        self._games = _Games(ending, 1, **options)
        self.encoding = self._games.encoding
        self.observation_space = self._games.observation_space
        self.action_space = self._games.action_space
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observation, Json]:
        super().reset(seed=seed)
        return self._games.reset(self.np_random, options)["planes"][0], self._info()

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, Json]:
        if self._games.latest["terminated"][0] or self._games.latest["truncated"][0]:
            raise gymnasium.error.ResetNeeded("the game is over; call `reset`")
        arrays = self._games.step(action)
        reward, terminated, truncated = (arrays[name].item() for name in ("reward", "terminated", "truncated"))
        return arrays["planes"][0], reward, terminated, truncated, self._info()

    def _info(self) -> Json:
        items = {name: self._games.latest[name][0] for name in _INFO}
        info = {name: item if item.ndim else item.item() for name, item in items.items()}
        return info | {"fen": self._games.native.fens()[0]}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, under the name that maskable learners look for."""
        return np.array(self._games.latest["action_mask"][0], dtype=bool)

    def legal_moves(self) -> dict[str, int]:
        """The action of each legal move, by its UCI."""
        return dict(self._games.native.legal_moves())

    def render(self) -> Any:
        return self._games.native.diagrams()[0] if self.render_mode else None


class EndgameVectorEnv(VectorEnv[Any, Any, Any], EzPickle):
    """Many games of `EndgameEnv`, with its options, stepped in one call. A game that ends starts again on the next step."""

    metadata = EndgameEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, ending: str | Ending = "KRvK", num_envs: int = 1, *, render_mode: str | None = None, **options: Any
    ) -> None:
        EzPickle.__init__(self, ending, num_envs, render_mode=render_mode, **options)
        _check_render_mode(render_mode)
        # Gymnasium leaves it to a vectorised environment to apply its own name for the limit.
        if (limit := options.pop("max_episode_steps", None)) is not None:
            options["max_moves"] = limit
        self._games = _Games(ending, num_envs, **options)
        self.encoding = self._games.encoding
        self.num_envs = num_envs
        self.single_observation_space = self._games.observation_space
        self.single_action_space = self._games.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observation, Json]:
        super().reset(seed=seed)
        return self._games.reset(self.np_random, options)["planes"], self._info()

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        arrays = self._games.step(actions)
        return arrays["planes"], arrays["reward"], arrays["terminated"], arrays["truncated"], self._info()

    def _info(self) -> Json:
        info = {name: self._games.latest[name] for name in _INFO}
        # Gymnasium marks which games have each entry.
        return info | {f"_{name}": np.ones(self.num_envs, dtype=bool) for name in _INFO}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal in each game."""
        return self._games.latest["action_mask"].astype(bool)

    def fens(self) -> list[str]:
        """How each game stands."""
        return self._games.native.fens()

    def render(self) -> Any:
        return tuple(self._games.native.diagrams()) if self.render_mode else None


gymnasium.register("endlore/Endgame-v0", f"{__name__}:EndgameEnv", vector_entry_point=f"{__name__}:EndgameVectorEnv")
