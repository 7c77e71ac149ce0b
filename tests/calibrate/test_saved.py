"""Replaying and comparing finished studies."""

import copy
import json

import pytest

from rollbook.calibrate.comparing import compare_studies
from rollbook.calibrate.errors import StudyError
from rollbook.calibrate.replaying import replay_study
from tests.calibrate.studies import saved, study_json

PIG = {"game": "pig", "options": {"goal": 40}}


@pytest.fixture(scope="module")
def original():
    return study_json(**PIG, bots="hold-4,hold-25", games=200)


@pytest.fixture
def study(original):
    return copy.deepcopy(original)


def test_a_prefix_replays(study, tmp_path):
    replayed = replay_study(saved(study, tmp_path / "study.json"), games=6)
    assert (replayed["games"], replayed["same"], replayed["same_sources"]) == (6, True, True)


def test_a_study_replays_after_its_keys_were_sorted(study, tmp_path):
    assert list(study["bots"]) != sorted(study["bots"])
    (tmp_path / "study.json").write_text(json.dumps(study, sort_keys=True), encoding="utf-16")
    assert replay_study(tmp_path / "study.json", games=2)["same"]


def test_games_and_sources_are_judged_apart_and_timings_not_at_all(study, tmp_path):
    study["games"][0]["seconds"] = 99
    study["sources"]["start"]["files"]["rollbook/games/pig.py"] = "other"
    replayed = replay_study(saved(study, tmp_path / "study.json"), games=2)
    assert (replayed["same"], replayed["changed_sources"]) == (True, ["rollbook/games/pig.py"])


def test_every_other_field_is_compared(study, tmp_path):
    edits = {"seed": 5, "trace_hash": "x", "state_hash": "x", "actions": 1, "status": "deadlock"}
    edits |= {"outcome": None, "rejections": [], "rounds": 3, "replicate": 99}
    for game, (field, value) in zip(study["games"], edits.items(), strict=False):
        game[field] = value
    replayed = replay_study(saved(study, tmp_path / "study.json"), games=12)
    assert [list(game["fields"]) for game in replayed["differences"]] == [[key] for key in edits]


@pytest.mark.parametrize(
    "settings",
    [
        {"game": "marker:Game"},
        {"bots": {"a": "marker:bot", "b": "random"}},
        {"mode": "marker:Mode"},
        {"game": None, "command": ["marker"]},
    ],
)
def test_code_that_the_file_names_runs_only_when_trusted(study, tmp_path, settings):
    (tmp_path / "marker.py").write_text("open('ran', 'w').close()", encoding="utf-8")
    study["settings"] |= {**settings, "folder": str(tmp_path)}
    study["order"]["bots"] = list(study["settings"]["bots"])
    path = saved(study, tmp_path / "study.json")
    with pytest.raises(StudyError, match=r"would run 'marker.*--trust"):
        replay_study(path)
    assert not (tmp_path / "ran").exists()
    if "mode" in settings:
        with pytest.raises(StudyError, match="has no 'Mode'"):
            replay_study(path, trust=True)
        assert (tmp_path / "ran").exists()


def test_the_user_may_name_the_game_instead(study, tmp_path):
    study["settings"]["game"] = "moved.away:Pig"
    path = saved(study, tmp_path / "study.json")
    assert replay_study(path, games=2, game="rollbook.games.pig:Pig")["same"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"version": 2}, "upgrade Rollbook"),
        ({"format": "other"}, "is not a study"),
        ({"order": {"bots": ["a", "b"]}}, "different names"),
        ({"games": []}, "not as rollbook calibrate wrote it"),
        ({"games": [{"number": -1}]}, "not as rollbook calibrate wrote it"),
        ({"settings": {"game": "pig"}}, "name the bots"),
    ],
)
def test_a_damaged_study_is_refused(study, tmp_path, edit, message):
    with pytest.raises(StudyError, match=message):
        replay_study(saved(study | edit, tmp_path / "study.json"))


def test_studies_of_the_same_deals_are_paired(study, tmp_path):
    before = saved(study, tmp_path / "before.json")
    tuned = study_json(**PIG, bots="hold-25,hold-20", games=300)
    comparison = compare_studies(before, saved(tuned, tmp_path / "after.json"))
    changed, unchanged = comparison["bots"]
    assert (changed["before"], changed["after"]) == ("hold-4", "hold-20")
    assert (changed["verdict"], unchanged["verdict"]) == ("stronger", "weaker")
    assert changed["win_share_before"] == study["bots"]["hold-4"]["win_share"]
    assert comparison["changed_settings"] == ["bots", "games"]
    assert "first 200 games" in comparison["limits"][0]
    assert {bot["verdict"] for bot in compare_studies(before, before)["bots"]} == {"unresolved"}


def test_studies_of_other_deals_are_not_pooled(study, tmp_path):
    before = saved(study, tmp_path / "before.json")
    held_out = study_json(**PIG, bots="hold-4,hold-25", games=20, held_out=True)
    with pytest.raises(StudyError, match=r"neither paired nor pooled: they differ in held_out"):
        compare_studies(before, saved(held_out, tmp_path / "after.json"))
    study["games"][-1]["seed"] += 1
    with pytest.raises(StudyError, match="deal seeds"):
        compare_studies(before, saved(study, tmp_path / "after.json"))
    with pytest.raises(StudyError, match="is void"):
        compare_studies(before, saved(study | {"void": True}, tmp_path / "after.json"))
