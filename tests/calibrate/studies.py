"""Running a study from a test."""

import json
from pathlib import Path

from rollbook.calibrate.running import run_study
from rollbook.calibrate.settings import study_from

HERE = "tests.calibrate.fixtures"


class Kept(list):
    """Stands in for standard output."""

    writelines = list.extend


def study_json(*, run=None, **settings):
    """The study.json of a study with these settings. `run` has the arguments of `run_study`."""
    kept = Kept()
    run_study(study_from(settings), **{"command": "", "jobs": 1, "copy_to": kept, **(run or {})})
    return json.loads("".join(kept))


def saved(document, path):
    Path(path).write_text(json.dumps(document), encoding="utf-8")
    return Path(path)


def without_timings(document):
    games = [{**game, "seconds": None} for game in document["games"]]
    return {**document, "timings": None, "games": games}
