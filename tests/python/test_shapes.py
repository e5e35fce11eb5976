"""Splits, several endings, shards with a card, and Prolog, as other programs read them."""

import os
import re
import shlex
import subprocess
import sys

import duckdb
import polars as pl
import pyarrow.parquet
import pytest
from polars.testing import assert_frame_equal
from test_other_programs import program

from endlore import Ending, EndloreError

SMALL = Ending("KRvK", board="6x6")


def parts(dataset):
    frame = dataset.frame()
    return [frame.filter(split=name) for name in ("train", "validation", "test")]


def test_a_split_by_depth_holds_the_deepest_out_and_shares_the_draws():
    train, validation, test = parts(SMALL.dataset(split_by="depth", split=0.25, validation=0.15))
    assert train["depth"].max() < validation["depth"].min() <= validation["depth"].max() < test["depth"].min()
    draws = [part["depth"].null_count() for part in (train, validation, test)]
    assert [count / sum(draws) for count in draws] == pytest.approx([0.6, 0.15, 0.25], abs=0.05)
    assert len(test) / SMALL.dataset().count() == pytest.approx(0.25, abs=0.1)


def test_a_split_by_region_shares_no_square_of_blacks_king_in_any_orientation():
    arrays = Ending("KRvK").dataset(split_by="region", validation=0.2, sample=3000).planes().arrays(augment=True)
    regions = [arrays["planes"][arrays["split"] == part, 1].any(axis=0) for part in range(3)]
    assert (sum(regions) == 1).all() and regions[2][3, 3] and regions[0][0, 0]


@pytest.mark.parametrize(
    ("options", "column", "expected"),
    [
        ({"split_by": "ending"}, "ending", [{"KRvK", "KQvK"}, set(), {"KPvK"}]),
        ({"split": "kqk", "validation": "KRvK"}, "ending", [{"KPvK"}, {"KRvK"}, {"KQvK"}]),
        ({"split_by": "board", "validation": 0.1}, "board", [{"4x4"}, {"5x5"}, {"6x6"}]),
        ({"split": "5x5", "validation": 0.1}, "board", [{"4x4", "6x6"}, {"4x4", "6x6"}, {"5x5"}]),
        ({"split": "check"}, "in_check", [{False}, set(), {True}]),
    ],
)
def test_whole_endings_boards_and_conditions_are_held_out(options, column, expected):
    dataset = Ending("KRvK").dataset(endings=["KQvK", "KPvK"], boards=[6, 4, 5], sample=200, **options)
    assert [set(part[column]) for part in parts(dataset)] == expected


@pytest.mark.parametrize("by", ["random", "depth", "region"])
def test_parts_samples_shards_and_moves_agree_with_the_whole(by):
    options = {"split_by": by, "validation": 0.2, "fen": True}
    dataset = SMALL.dataset(**options)
    whole = dict(dataset.frame().select("fen", "split").iter_rows())
    for some in [SMALL.dataset(sample=300, moves=True, **options), dataset.shard(2, 3)]:
        assert all(whole[fen] == part for fen, part in some.frame().select("fen", "split").iter_rows())
    for name, part in zip(["train", "validation", "test"], parts(dataset), strict=True):
        assert_frame_equal(dataset.part(name).frame(), part)


@pytest.mark.parametrize("output", ["a.csv", "a.npz", "a --shards 2", "a --popper"])
def test_export_counts_each_part_and_says_what_it_took(command, output):
    options = ["--board=6x6", "--split-by=depth", "--validation=0.1", "-o", *output.split()]
    reported = command("export", "KRvK", *options)["parts"]
    for said, part in zip(reported, parts(SMALL.dataset(split_by="depth", validation=0.1)), strict=True):
        results = [(part["result"] == result).sum() for result in ("win", "draw", "loss")]
        assert [said["wins"], said["draws"], said["losses"]] == results
        assert (said["name"], said["rows"], said["weight"]) == (part["split"][0], len(part), part["weight"].sum())
    assert reported[2]["takes"].startswith(f"`depth >= {part['depth'].min()}`")


def test_the_images_of_a_class_stay_together_where_each_has_a_row():
    dataset = SMALL.define("symmetry none").dataset(split=0.5, turn="white")
    part_of = {tuple(squares): part for *squares, part in dataset.frame().select(pl.nth(1, 2, 3), "split").iter_rows()}
    assert all(part_of[tuple(35 - square for square in squares)] == part for squares, part in part_of.items())


def test_several_endings_have_each_ones_rows_under_one_schema(tmp_path):
    names = ["KBvK", "KBBvK", "KPvK"]
    dataset = Ending(names[0], board="5x5").dataset(endings=names[1:], sample=500, optimal=True)
    frame = dataset.frame()
    assert frame.columns[:8] == [
        "ending",
        "board",
        "turn",
        "white_king",
        "black_king",
        "white_bishop_1",
        "white_bishop_2",
        "white_pawn",
    ]
    assert frame.schema == dataset.empty().schema
    for name in names:
        own = Ending(name, board="5x5").dataset(sample=500, optimal=True).frame()
        own = own.rename({"white_bishop": "white_bishop_1"}, strict=False)
        rows = frame.filter(ending=name, board="5x5")
        assert_frame_equal(rows.select(own.columns), own)
        assert all(column.is_null().all() for column in rows.drop("ending", "board", *own.columns))

    path = tmp_path / "all.parquet"
    dataset.write(path)
    for read in [
        pl.read_parquet(path),
        pl.DataFrame(pyarrow.parquet.read_table(path)),
        duckdb.read_parquet(str(path)).pl(),
    ]:
        assert_frame_equal(read, frame)


def test_datasets_opens_the_shards_and_the_cards_command_makes_them_again(tmp_path, monkeypatch):
    for name, value in {"HF_HOME": tmp_path / "cache", "HF_HUB_OFFLINE": 1, "HF_HUB_DISABLE_TELEMETRY": 1}.items():
        monkeypatch.setenv(name, str(value))
    import datasets

    ending = Ending("KRvK", metric="dtm").define('feature near "a | b <i>" = distance(K, k) <= 2')
    dataset = ending.dataset(
        endings=["KQvK"], boards="4..5", where="not check", split_by="depth", validation=0.1, seed=2
    )
    folder = tmp_path / "my mates"
    dataset.write(folder, shards=3)
    dataset.write(folder, shards=2)
    assert len(os.listdir(folder / "data")) == 6

    card = (folder / "README.md").read_text()
    loaded = datasets.load_dataset(str(folder))
    assert list(loaded) == ["train", "validation", "test"]
    for name, part in zip(loaded, parts(dataset), strict=True):
        assert_frame_equal(loaded[name].to_polars(), part, check_row_order=False)
        assert re.search(rf"\| {name} \|.*\| {len(part):,} \| {(part['result'] == 'win').sum():,} \|", card)
    assert r"| `near` | boolean | a \| b &lt;i> | `distance(K, k) <= 2` | yes |" in card

    again = tmp_path / "again"
    again.mkdir()
    for name, text in re.findall(r"Save this as `(.*?)` first:\n\n```\n(.*?)```", card, re.DOTALL):
        (again / name).write_text(text)
    [line] = re.findall(r"```sh\n(.*)\n", card)
    subprocess.run([sys.executable, "-m", *shlex.split(line)], cwd=again, check=True)
    for shard in (folder / "data").iterdir():
        assert shard.read_bytes() == (again / "my mates/data" / shard.name).read_bytes()


def test_a_folder_of_shards_is_learned_from_whole(tmp_path, command):
    rows = SMALL.dataset(["in_check"]).write(tmp_path / "rows", shards=3)
    assert command("learn", "rows", "--target", "result", "--max-depth", 2)["rows"] == rows


@pytest.mark.parametrize("name", ["README.md", "data/train-00000-of-00009.parquet", "bk.pl"])
def test_files_that_export_did_not_write_are_kept(tmp_path, name):
    (tmp_path / "data").mkdir()
    (tmp_path / name).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(EndloreError, match="is in the way"):
        SMALL.dataset().write_popper(tmp_path) if name == "bk.pl" else SMALL.dataset().write(tmp_path, shards=1)
    assert (tmp_path / name).read_text() == "mine" and sorted(tmp_path.rglob("*")) == before


def ask_prolog(folder, goal, files=("exs.pl", "bk.pl", "bias.pl")):
    line = [program("swipl"), "-g", goal, "-t", "halt", *files]
    run = subprocess.run(line, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=True)
    assert not run.stderr
    return run.stdout.split()


def test_prolog_loads_the_task_and_a_rule_of_the_background_explains_the_examples(tmp_path):
    dataset = (
        Ending("KRvK").define("feature giveaway = draw").dataset(turn="black", sample=600, stratify="result", split=0.2)
    )
    dataset.write_popper(tmp_path, "distance(k, R) == 1 and not defended(R)")
    train = dataset.part("train").frame()
    hanging = len(train.filter(pl.col("distance_bk_wr") == 1, ~pl.col("defended_wr")))
    rule = "black_king(P,K), white_rook(P,R), adjacent(K,R), distance_wk_wr(P,D), is_1(One), less(One,D)"
    counts = [f"pos(target(P)), {rule}", f"neg(target(P)), {rule}", "pos(_)", "neg(_)", "current_predicate(giveaway/_)"]
    counts.append("body_pred(Name,Arity), \\+ current_predicate(Name/Arity)")
    goal = ", ".join(f"\\+ \\+ (aggregate_all(count, ({each}), N), writeln(N))" for each in counts)
    assert list(map(int, ask_prolog(tmp_path, goal))) == [hanging, 0, hanging, len(train) - hanging, 0, 0]
    held_out = ask_prolog(tmp_path, "aggregate_all(count, (pos(_) ; neg(_)), N), writeln(N)", ["exs_test.pl"])
    assert held_out == [str(600 - len(train))] and hanging > 100


def test_no_name_of_a_feature_troubles_prolog(tmp_path):
    goal = "forall((predicate_property(system:Head, iso), functor(Head, Name, Arity), between(1, 2, Arity)), writeln(Name))"
    names = {name for name in ask_prolog(tmp_path, goal, []) if name.isidentifier()} | {"pos", "less", "adjacent"}
    for value in ["edge(k)", "edge(k) == 0"]:
        ending = SMALL.define("\n".join(f'feature {name} "é" = {value}' for name in names))
        ending.dataset([*names, "edge(K)", "edge (K)", "-edge(k)", "1 + edge(R)"], sample=100).write_popper(tmp_path)
        assert ask_prolog(tmp_path, "aggregate_all(count, edge_K_2(_, _), N), writeln(N)") == ["100"]


def test_a_split_with_an_empty_part_is_refused_before_any_row():
    with pytest.raises(EndloreError, match="`test` would be empty: it takes `depth > 50`"):
        SMALL.dataset(split="depth > 50").planes()
    with pytest.raises(EndloreError, match="needs 2 different boards"):
        next(SMALL.dataset(split_by="board").batches())


@pytest.mark.parametrize("call", ["Ending('KBBvKN').dataset().frame()", "Ending('KBNvK').dataset().planes().arrays()"])
def test_rows_that_cannot_fit_are_refused(call):
    line = [sys.executable, "-c", f"from endlore import Ending; {call}"]
    run = subprocess.run(
        line, env=os.environ | {"ENDLORE_MEMORY_GIB": "1"}, capture_output=True, text=True, check=False
    )
    assert re.search(
        "MemoryError: holding .* rather than a sample, a shard or batches of them, needs about", run.stderr
    )
    assert not any(name.startswith("KBBvKN") for name in os.listdir(os.environ["ENDLORE_TABLES"]))
