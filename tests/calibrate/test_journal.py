import contextlib

import pytest

from rollbook.calibrate.errors import StudyError
from rollbook.calibrate.journal import Journal


def test_a_journal_serves_one_run_at_a_time_and_in_order(tmp_path):
    with contextlib.closing(Journal(tmp_path, "abc")) as journal:
        journal.add([(3, ["g"]), (0, ["a", "b"]), (1, ["c", "d"])])
        with pytest.raises(StudyError, match="already running"):
            Journal(tmp_path, "abc")
    with contextlib.closing(Journal(tmp_path, "abc")) as journal:
        assert list(journal.blocks_from(0)) == [["a", "b"], ["c", "d"]]
        assert journal.numbers_from(1) == {1, 3}
    journal.path.write_bytes(b"not a journal" * 100)
    with pytest.raises(StudyError, match="damaged; delete it"):
        Journal(tmp_path, "abc")
