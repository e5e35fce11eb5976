"""Planes, masks and targets, against python-chess's moves and the probes of single positions."""

import json
import multiprocessing
import pickle

import chess
import numpy as np
import pytest

import endlore
from endlore import Ending, EndloreError, Model, Policy


def board_of(encoding, planes):
    board = chess.Board(None)
    named = dict(zip(encoding.channels, planes, strict=True))
    board.turn = not named.pop("black_to_move").all()
    for square in np.flatnonzero(named.pop("en_passant", 0)):
        board.ep_square = int(square)
    for name, plane in named.items():
        side, kind = name.split("_")
        for square in np.flatnonzero(plane):
            board.set_piece_at(int(square), chess.Piece(chess.PIECE_NAMES.index(kind), side == "white"))
    return board


def uci_of(encoding, board, action):
    """Reads an action as the manual says."""
    mover, to = divmod(int(action), 64)
    man, _, choice = encoding.movers[mover].partition("=")
    side, kind, *number = man.split("_")
    squares = sorted(board.pieces(chess.PIECE_NAMES.index(kind), side == "white"))
    promotion = (choice or "q").lower() if kind == "pawn" and chess.square_rank(to) in (0, 7) else ""
    return chess.Move(squares[int(*number or [1]) - 1], to).uci() + promotion


def check_rows(encoding, arrays, **scoring):
    boards = [board_of(encoding, planes) for planes in arrays["planes"]]
    for row, (board, probed) in enumerate(zip(boards, endlore.probe_many(boards, **scoring), strict=True)):
        legal, optimal = (
            {uci_of(encoding, board, a) for a in np.flatnonzero(arrays[n][row])} for n in ("legal", "optimal")
        )
        assert legal == {move.uci() for move in board.legal_moves}
        assert optimal == {move["uci"] for move in probed["moves"] if move["optimal"]}
        assert uci_of(encoding, board, arrays["move"][row]) in optimal if legal else arrays["move"][row] == -1
        assert ["loss", "draw", "win"][arrays["result"][row] + 1] == probed["result"]
        assert arrays["depth"][row] == (-1 if probed["depth"] is None else probed["depth"])


@pytest.mark.parametrize("scoring", [{}, {"metric": "dtm"}, {"metric": "dtz", "rule50": True}])
def test_shuffled_and_turned_rows_of_several_endings_are_what_a_probe_says(scoring):
    others = ["KBvK", "KPvK", "KvKP"] + ([] if scoring else ["KBBvK", "KRvKN"])
    planes = Ending("KRvK", **scoring).dataset(endings=others, sample=150).planes()
    [batch] = planes.batches(1000, augment=True)
    check_rows(planes.encoding, batch, **scoring)


def test_a_right_to_capture_en_passant_is_shown(tmp_path):
    (tmp_path / "own.fen").write_text("7k/8/8/3pP3/8/8/8/7K w - d6 0 2\n7k/8/8/3pP3/8/8/8/7K w - - 0 2\n")
    planes = Ending("KPvKP").dataset(source=tmp_path / "own.fen").planes()
    arrays = planes.arrays(augment=True)
    assert arrays["planes"][:, planes.encoding.channels.index("en_passant")].sum(axis=(1, 2)).tolist() == [1, 1, 0, 0]
    check_rows(planes.encoding, arrays)


def test_rows_are_the_frames_and_all_images_are_the_full_board():
    dataset = Ending("KRvK", board="5x5").dataset(split=0.3, validation=0.2)
    frame = dataset.frame()
    arrays = dataset.planes(dtype=np.uint8).arrays()
    assert arrays["planes"][:, 2].reshape(-1, 25).argmax(axis=1).tolist() == frame["white_rook"].to_list()
    assert arrays["weight"].tolist() == frame["weight"].to_list()
    assert [["train", "validation", "test"][part] for part in arrays["split"]] == frame["split"].to_list()

    images = dataset.planes(flat=True).arrays(augment=True)
    assert len(np.unique(images["planes"], axis=0)) == len(images["planes"]) == Ending("KRvK", board="5x5").count()
    assert images["split"].tolist() == np.repeat(arrays["split"], arrays["weight"]).tolist()


def test_smaller_boards_lie_in_the_corner_of_the_largest():
    planes = Ending("KRvK").dataset(boards=["4x4", "6x5"], sample=20).planes()
    assert planes.endings == ("KRvK 4x4", "KRvK 6x5") and planes.encoding.shape == (5, 5, 6)
    arrays = planes.arrays()
    on_board = arrays["planes"][:, -1:]
    assert on_board.sum(axis=(1, 2, 3)).tolist() == [[16, 30][ending] for ending in arrays["ending"]]
    assert (arrays["planes"][:, :3] <= on_board).all() and (arrays["legal"].reshape(40, 3, 5, 6) <= on_board).all()


@pytest.mark.parametrize("augment", [False, True])
def test_npz_holds_the_same_arrays(tmp_path, augment):
    dataset = Ending("KRvK", board="6x6").dataset(endings=["KPvK"], split_by="ending", sample=2500)
    rows = dataset.write(tmp_path / "rows.npz", augment=augment)
    planes = dataset.planes(dtype=np.uint8)
    with np.load(tmp_path / "rows.npz") as saved:
        for name, array in planes.arrays(augment=augment).items():
            assert saved[name].dtype == array.dtype and len(array) == rows and np.array_equal(saved[name], array), name
        assert tuple(saved["channels"]) == planes.encoding.channels and tuple(saved["movers"]) == planes.encoding.movers
        assert set(saved["endings"][saved["ending"][saved["splits"][saved["split"]] == "test"]]) == {"KPvK 6x6"}
        assert json.loads(saved["description"].item())["split"] == {"test": "KPvK"}


def keys(batches):
    return [row.tobytes() for batch in batches for row in batch["planes"]]


def test_an_epoch_has_each_row_once_in_an_order_that_follows_from_the_seed():
    planes = Ending("KRvK", board="5x5").dataset().planes()
    in_order = keys(planes.batches(100, shuffle=False))
    assert in_order == keys([planes.arrays()]) == keys([planes[:]]) == [row["planes"].tobytes() for row in planes]
    both = keys(planes.batches(100, epochs=2, seed=3))
    first, second = both[: len(planes)], both[len(planes) :]
    assert sorted(first) == sorted(second) == sorted(in_order) and in_order != first != second
    assert first == keys(planes.batches(77, seed=3)) != keys(planes.batches(77, seed=4))
    assert 0.3 < planes.batches(200)[0]["planes"][:, -1].mean() < 0.8
    assert {len(batch["move"]) for batch in planes.batches(100, drop_last=True)} == {100}
    assert len(set(keys(planes.batches(100, augment=True))) - set(in_order)) > len(planes) * 0.8


def send_batch(batches, pipe):
    pipe.send(keys([batches[3]]))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("rule50", [False, True])
def test_a_worker_process_gets_the_same_batch(rule50):
    batches = Ending("KRvK", board="5x5", rule50=rule50).dataset().planes().batches(50, augment=True)
    ours, theirs = multiprocessing.Pipe()
    worker = multiprocessing.get_context("fork").Process(target=send_batch, args=[batches, theirs])
    worker.start()
    assert ours.poll(60) and ours.recv() == keys([batches[3]]) == keys([pickle.loads(pickle.dumps(batches))[3]])
    worker.join()


def looking_up(planes, name):
    """A model that has learned one array by heart."""
    arrays = planes.arrays()
    known = {position.tobytes(): answer for position, answer in zip(arrays["planes"], arrays[name], strict=True)}
    return lambda positions: np.array([known[position.tobytes()] for position in positions])


@pytest.mark.parametrize(("name", "board"), [("KRvK", "6x6"), ("KPvK", "5x6"), ("KBBvK", "4x4")])
def test_a_policy_of_optimal_moves_is_proved_everywhere_by_the_shortest_path(name, board):
    ending = Ending(name, board=board)
    planes = (
        Ending("KQvK").dataset(endings=[name], boards=dict.fromkeys([board, "6x6"]), turn="white").planes(flat=True)
    )
    policy = Policy(looking_up(planes, "optimal"), planes)
    proof = ending.prove(policy)
    assert proof.is_complete and proof.won == ending.count("win", turn="white")
    assert ending.count("win and depth_lost > 0", turn="white", strategy=policy) == 0


def test_a_policy_is_proved_from_just_the_positions_that_it_wins():
    ending = Ending("KRvK", board="5x5")
    planes = ending.dataset(turn="white").planes()
    optimal = looking_up(planes, "optimal")
    depth = looking_up(planes, "depth")
    never_mates = Policy(lambda positions: optimal(positions) ^ (depth(positions) == 1)[:, None])
    assert ending.prove(never_mates).proved == 0
    shallow = Policy(lambda positions: optimal(positions) * (depth(positions) <= 3)[:, None])
    proof = ending.prove(shallow)
    assert ending.count("win and depth <= 3", turn="white") <= proof.proved < proof.won
    # With nothing to choose between moves, it takes the least.
    assert ending.advise(Policy(lambda positions: np.zeros((len(positions), 75))), "4k/5/5/R4/K4 w")[0]["uci"] == "a1b1"


def test_without_symmetry_a_policy_is_asked_about_every_orientation():
    ending = Ending("KRvK", board="5x5")
    unturned = ending.define("symmetry none")
    optimal = looking_up(unturned.dataset(turn="white").planes(), "optimal")
    assert unturned.prove(Policy(optimal)).is_complete
    # In the canonical orientation White's king is never on the last rank.
    blind_there = Policy(lambda positions: optimal(positions) * ~positions[:, 0, -1].any(axis=1)[:, None])
    assert ending.prove(blind_there).is_complete and not unturned.prove(blind_there).is_complete


def test_a_defenders_policy_is_proved_on_the_draws():
    ending = Ending("KPvK", board="5x6")
    proof = ending.prove(Policy(looking_up(ending.dataset(turn="black").planes(), "optimal"), side="black"))
    assert proof.is_complete and proof.won > 0


def test_a_model_of_planes_proves_what_the_same_model_of_frames_does():
    ending = Ending("KQvK", board="6x6")
    of_frames = ending.prove(lambda frame: frame["white_king"] - 2 * frame["black_king"] + frame["white_queen"])
    weights = np.outer([1, -2, 1, 0], np.arange(36)).reshape(4, 6, 6)
    of_planes = ending.prove(Model(lambda planes: (planes * weights).sum(axis=(1, 2, 3)), planes=True))
    assert of_planes.figures == of_frames.figures and 0 < of_planes.proved < of_planes.won


def test_what_cannot_be_done_is_refused_with_its_cause():
    ending = Ending("KRvK", board="5x5")
    queens = Ending("KQvK", board="5x5").dataset().planes()
    for policy, cause in [
        (Policy(lambda planes: np.zeros((len(planes), 7))), "75 actions each"),
        (Policy(lambda planes: np.full((len(planes), 75), np.nan)), "not a number"),
        (Policy(np.zeros_like, queens), "they have no white_rook"),
    ]:
        with pytest.raises(EndloreError, match=cause):
            ending.prove(policy)
    with pytest.raises(EndloreError, match="leave out `moves`"):
        ending.dataset(moves=True).planes()
    with pytest.raises(EndloreError, match="at least 1"):
        queens.batches(0)
    with pytest.raises(IndexError):
        queens[len(queens)]
