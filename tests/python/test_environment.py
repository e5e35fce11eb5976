"""The Gymnasium environments, against Gymnasium's checker and the probes of single positions."""

import pickle

import chess
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import endlore
from endlore import Ending, EndloreError
from endlore.environment import EndgameEnv, EndgameVectorEnv

NAME = "endlore.environment:endlore/Endgame-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options", [{}, {"ending": "KPvK", "side": "black", "defender": "fallible-50", "flat": True, "render_mode": "ansi"}]
)
def test_it_passes_gymnasiums_checker(options):
    check_env(gymnasium.make(NAME, **options).unwrapped)


@pytest.mark.parametrize(
    ("name", "side"), [("KRvK", "white"), ("KPvK", "black"), ("KBBvK", "white"), ("KPvKP", "white")]
)
def test_random_games_have_legal_moves_perfect_replies_and_exact_regrets(name, side):
    env = EndgameEnv(name, side=side, max_moves=6)
    env.action_space.seed(0)
    for seed in range(25):
        _, info = env.reset(seed=seed)
        over = False
        while not over:
            board = chess.Board(info["fen"])
            probed = endlore.probe(board)
            actions = env.legal_moves()
            assert actions.keys() == {move.uci() for move in board.legal_moves}
            assert sorted(actions.values()) == np.flatnonzero(info["action_mask"]).tolist()
            best = probed["moves"][0]
            for move in probed["moves"]:
                lost = abs((move["depth"] or 0) - (best["depth"] or 0)) if move["result"] == best["result"] else np.inf
                assert info["regrets"][actions[move["uci"]]] == lost

            action = env.action_space.sample(info["action_mask"])
            [played] = [move for move in probed["moves"] if actions[move["uci"]] == action]
            regret = info["regrets"][action]
            _, reward, terminated, truncated, info = env.step(action)
            assert info["regret"] == regret and ["loss", "draw", "win"][info["result"] + 1] == played["result"]
            assert reward == (info["result"] if terminated else 0)
            board.push_uci(played["uci"])
            if board.turn != chess.Board(info["fen"]).turn:
                replies = [move["uci"] for move in endlore.probe(board)["moves"] if move["optimal"]]
                assert info["fen"].split()[0] in {after(board, reply) for reply in replies}
            over = terminated or truncated


def after(board, uci):
    board = board.copy()
    board.push_uci(uci)
    return board.board_fen()


def test_en_passant_is_played_and_shown():
    env = EndgameEnv("KPvKP")
    planes, _ = env.reset(options={"position": "7k/8/8/3pP3/8/8/8/7K w - d6 0 2"})
    assert planes[env.encoding.channels.index("en_passant"), 5, 3] == 1
    *_, terminated, _, info = env.step(env.legal_moves()["e5d6"])
    assert terminated and info["fen"].startswith("7k/8/3P4/8/")


def lengths_of_best_play(defender):
    envs = gymnasium.make_vec(NAME, 64, ending="KRvK", depth=12, defender=defender)
    planes, info = envs.reset(seed=1)
    assert isinstance(envs, EndgameVectorEnv) and planes in envs.observation_space and set(info["depth"]) == {12}
    lengths = np.zeros(64, int)
    for step in range(1, 13):
        _, rewards, terminated, _, info = envs.step(info["regrets"].argmin(axis=1))
        assert (rewards == terminated).all() and not info["regret"].any()
        lengths[terminated & (lengths == 0)] = step
    return lengths


def test_best_play_takes_the_depth_against_a_perfect_defender_and_less_against_others():
    perfect, fallible, guessing = map(lengths_of_best_play, ["perfect", "fallible-70", "random"])
    assert set(perfect) == {12} and 12 > fallible.mean() > guessing.mean() and guessing.min() > 0


def test_the_first_of_many_games_is_the_single_one_and_starts_again_by_itself():
    one = EndgameEnv(Ending("KQvK", board="6x6"), defender="fallible-50")
    many = pickle.loads(pickle.dumps(EndgameVectorEnv(Ending("KQvK", board="6x6"), 3, defender="fallible-50")))
    planes, info = one.reset(seed=5)
    all_planes, infos = many.reset(seed=5)
    terminated = False
    while not terminated:
        assert np.array_equal(planes, all_planes[0]) and many.fens()[0] == info["fen"]
        planes, _, terminated, _, info = one.step(info["regrets"].argmin())
        all_planes, _, ended, _, infos = many.step(infos["regrets"].argmin(axis=1))
    assert ended[0] and not many.action_masks()[0].any()
    _, rewards, ended, _, infos = many.step(infos["regrets"].argmin(axis=1))
    assert not ended[0] and rewards[0] == 0 and many.action_masks()[0].any()


def test_starts_follow_the_depth_and_the_condition():
    envs = EndgameVectorEnv("KRvK", 200, where="edge(k) == 0", depth=(3, 5))
    planes, info = envs.reset(seed=0)
    assert set(info["depth"]) == {3, 4, 5} and not planes[:, 1, 1:-1, 1:-1].any()
    assert planes[:, 0, 4:, 4:].any(), "every orientation"
    assert set(envs.reset(options={"depth": 1})[1]["depth"]) == {1}
    assert set(envs.reset(options={"depth": range(1, 3)})[1]["depth"]) == {1, 2}
    assert set(envs.reset()[1]["depth"]) == {3, 4, 5}


def test_a_game_ends_on_an_illegal_action_or_at_its_limit():
    env = EndgameEnv(max_moves=1, depth=10)
    _, info = env.reset(seed=0)
    _, reward, terminated, _, info = env.step(info["action_mask"].argmin())
    assert (reward, terminated, info["illegal"]) == (-1, True, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    _, info = env.reset()
    assert env.step(info["regrets"].argmin())[1:4] == (0, False, True)
    envs = gymnasium.make_vec(NAME, 2, depth=10, max_episode_steps=1)
    assert envs.step(envs.reset()[1]["regrets"].argmin(axis=1))[3].all()


def test_bad_input_is_refused_with_its_cause():
    for options, cause in [
        ({"depth": 17}, "no game can start"),
        ({"side": "black", "depth": 0}, "no game can start"),
        ({"depth": 2.5}, "a whole number"),
        ({"side": "w"}, "`white` or `black`"),
        ({"defender": "fallible-101"}, "a defender is"),
        ({"ending": Ending("KRvK", rule50=True)}, "50-move"),
        ({"ending": "KRvK,KQvK"}, "one ending"),
    ]:
        with pytest.raises(EndloreError, match=cause):
            EndgameEnv(**options)
    with pytest.raises(MemoryError, match="games at once"):
        EndgameVectorEnv("KRvK", 10**12)
    env = EndgameEnv()
    with pytest.raises(EndloreError, match="a game starts in KRvK"):
        env.reset(options={"position": "7k/8/8/8/8/8/Q7/K7 w"})
    env.reset()
    for action, cause in [(192, "from 0 to 191"), (1.5, "whole number")]:
        with pytest.raises(EndloreError, match=cause):
            env.step(action)
