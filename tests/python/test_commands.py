"""Checks, surveys and the whole pipeline, against the command."""

import json

import pytest

import endlore

KRK = endlore.Ending("KRvK")
SMALL = endlore.Ending("KRvK", board="5x5")


def test_mining_writes_its_files_and_gives_a_strategy_that_is_proved(tmp_path):
    mined = SMALL.mine(tmp_path, steps=20)
    assert mined.ok and mined.figures == json.loads((tmp_path / "summary.json").read_text())
    assert SMALL.prove(mined.strategy).is_complete
    assert mined.report.html == (tmp_path / "report.html").read_text() and "<iframe" in mined._repr_html_()


def test_a_claim_gets_its_figures_and_counterexamples(command):
    evidence = KRK.test("edge(k) == 0", claim="depth < 10", where="win", examples=2)
    flags = ["--claim=depth < 10", "--where=win", "--examples=2"]
    assert evidence.figures == command("test", "KRvK", "edge(k) == 0", *flags)
    assert 0 < evidence.precision < 1 and evidence._repr_html_().count("<svg") == 2
    assert all(endlore.probe(position)["depth"] >= 10 for position in evidence.counterexamples)


def test_a_failed_check_is_a_result():
    rules = SMALL.learn(turn="black", leaves=2)
    report = SMALL.check(rules, limit=1)
    assert not report.ok and report.frame()["errors"].to_list() == [rules.figures["errors"]]
    assert len(report.entries[0]["misses"]) == 1
    assert SMALL.check("krk-result").ok


def test_subgoals_and_studies_are_the_commands(command):
    subgoals = KRK.subgoals("krk-induced")
    assert subgoals.entries and subgoals.entries == command("subgoals", "krk-induced")["subgoals"]
    mate = "7k/8/6K1/8/8/8/8/R7 w"
    assert endlore.study(mate, stipulation="#1").entries == [command("study", mate, "--stipulation=#1")]
    assert endlore.study(f'[FEN "{mate} - - 0 1"]\n[Result "1-0"]\n\n1. Ra8# 1-0').ok
    assert not endlore.study("7k/8/8/8/8/8/8/R6K w", stipulation="#1").ok


def test_a_survey_takes_lists_and_draws_itself(tmp_path):
    survey = endlore.survey("KXvK", tmp_path, boards=[4, 5], family=["WF", "N"], discard=True)
    assert survey.frame()["generally_won"].to_list() == [True, True, False, False]
    assert "<svg" in survey._repr_html_() and (tmp_path / "survey.csv").exists()


def test_commands_about_files_see_the_disk_and_not_what_is_in_memory(tmp_path):
    ending = endlore.Ending("KRvK", board="4x4", tables=tmp_path)
    ending.stats()
    assert [entry["ending"] for entry in endlore.tables(tmp_path).entries] == ["KvK", "KRvK"]
    assert len(ending.verify(all=True).entries) == 2 and ending.verify().ok
    assert len(endlore.remove_tables("KRvK", folder=tmp_path).entries) == 1
    path = ending.solve()
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(endlore.EndloreError, match="checksum"):
        ending.verify()
    assert ending.stats()["mutual_zugzwangs"] == 0
    endlore.release_memory()
    with pytest.raises(endlore.EndloreError, match="checksum"):
        ending.stats()


def test_any_command_runs_by_name_with_the_shells_defaults_and_limits(command, tmp_path):
    [found] = endlore.run("find", ending="KRvK", where="depth == 16", epd=True)
    assert found.figures == command("find", "KRvK", "--where=depth == 16", "--epd") and 'c1 "dtc 16"' in found.text
    for name, options, cause in [
        ("fnid", {}, "no command"),
        ("find", {"ending": "KRvK", "limt": 1}, "no option `limt`"),
        ("find", {"ending": "KRvK", "families": 7}, "from 1 to 6"),
        ("learn", {"source": "KRvK", "folds": 1}, "from 2 to 100"),
        ("learn", {"source": "KRvK", "exact": True, "leaves": 3}, "no limit"),
        ("survey", {"ending": "KXvK", "leapers": 9, "output": tmp_path}, "from 1 to 3"),
        ("tables", {"action": {"remove": {}}}, "either"),
    ]:
        with pytest.raises(endlore.EndloreError, match=cause):
            endlore.run(name, **options)


def test_a_datasets_stored_recipe_keeps_its_form():
    dataset = endlore.Ending("KXvK", board="4x4", men={"X": "WF"}).dataset(where="win").shard(1, 2)
    assert [dataset.request[key] for key in ("men", "condition", "shard")] == [{"X": "WF"}, "win", (1, 2)]
    assert dataset.count() == dataset.frame().height > 0
    with pytest.raises(endlore.EndloreError, match="numbered from 0"):
        KRK.dataset().shard(2, 2).frame()
