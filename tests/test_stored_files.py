"""Files that each release wrote, in tests/fixtures/RELEASE, open whole in this one."""

import json
import shutil

import pytest

from rollbook import RandomnessService, replay
from rollbook.room import create_app
from tests.room.servers import Seat, ServerThread, ok
from tests.support import ROOT, rollbook

FIXTURES = ROOT / "tests" / "fixtures"


def stored(pattern):
    paths = sorted(FIXTURES.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.name}"
    )


def beside(path):
    """What that release gave for the file."""
    return json.loads((path.parent / "expected.json").read_text("utf-8"))[path.name]


@stored("*.jsonl*")
def test_a_log_replays(path):
    match = replay(path)
    assert [match.trace_hash(), match.result()] == beside(path)


@stored("snapshot.json")
def test_a_snapshot_goes_on_with_the_same_dice(path):
    service = RandomnessService.restore(json.loads(path.read_text("utf-8")))
    for purpose, sides, faces in beside(path):
        assert service.resolve_dice("game", purpose, sides, len(faces), "red") == faces


@stored("rooms.sqlite")
def test_a_room_opens_with_its_seats_secrets_and_next_dice(path, tmp_path):
    expected = beside(path)
    shutil.copy(path, tmp_path)
    with ServerThread(lambda: create_app(tmp_path / path.name)) as server:
        owner, player = (Seat(server, expected["code"], token) for token in expected["tokens"])
        feed = ok(owner.get("/feed"))
        for name in ("entries", "hidden"):
            pairs = zip(expected[name], feed[name], strict=True)
            assert all(then.items() <= now.items() for then, now in pairs)
        assert player.roll("2d6", id="first")["seq"] == expected["first_seq"]
        assert player.roll("9d20")["dice"] == expected["next_dice"]
        ok(owner.post("/end"))
        assert replay(owner.get("/log", whole=True).content).over


@stored("study.json")
def test_a_study_replays(path):
    result = rollbook("replay", path.parent)
    assert result.returncode == 0, result.stdout + result.stderr
