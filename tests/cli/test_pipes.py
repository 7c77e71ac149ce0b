import subprocess
import sys

import pytest


@pytest.mark.parametrize("arguments", [["roll", "d6", "--times", "9000"], ["odds", "100d20"]])
def test_a_command_ends_quietly_when_its_reader_has_gone(arguments):
    command = [sys.executable, "-m", "rollbook", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1
