import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from tests.cli.logs import CRASH, LENGTH_ERROR, LENGTH_ID
from tests.cli.processes import ERRORKB, environment


def python(code):
    return ["--", sys.executable, "-I", "-S", "-c", code]


FAILING = python(f"import sys; print('out'); sys.stderr.write({CRASH!r}); sys.exit(3)")


def test_output_and_status_pass_through_and_a_failure_is_diagnosed(errorkb):
    result = errorkb("run", *FAILING)
    assert (result.status, result.out) == (3, "out\n")
    assert result.err.startswith(f"{CRASH}\nerrorkb: the command exited with 3.\n\nRoot cause")


def test_success_adds_nothing_and_the_commands_options_are_its_own(errorkb):
    command = python(f"import sys; print({LENGTH_ERROR!r}, *sys.argv[1:])")
    result = errorkb("run", *command, "--json", "--", "-h")
    assert (result.status, result.out, result.err) == (0, f"{LENGTH_ERROR} --json -- -h\n", "")


def test_a_failed_diagnosis_keeps_the_commands_status(errorkb):
    result = errorkb("run", "--repo", "no/such", *FAILING)
    assert result.status == 3
    assert "errorkb: no project is named" in result.err


def test_a_signal_is_diagnosed_though_the_command_said_nothing(errorkb):
    result = errorkb("run", *python("import os; os.write(1, b'half'); os.kill(os.getpid(), 9)"))
    assert (result.status, result.out) == (137, "half")
    assert "(line 2" in result.err
    assert "died with <Signals.SIGKILL: 9>" in result.err


def test_only_the_end_of_long_output_is_kept_and_lines_keep_their_numbers(errorkb, monkeypatch):
    monkeypatch.setattr("errorkb.cli.diagnosing.child.KEPT_BYTES", 70_000)
    code = f"print(('step' * 25 + '\\n') * 1999 + {LENGTH_ERROR!r}, end=''); raise SystemExit(1)"
    reply = json.loads(errorkb("run", "--json", *python(code)).err)
    assert (reply["findings"][0]["record"]["id"], reply["lines"]) == (LENGTH_ID, 2000)
    assert reply["findings"][0]["line"] == 2000
    assert "Only the last" in reply["notes"][-1]


def test_a_process_left_running_does_not_hold_it_up(errorkb, monkeypatch):
    monkeypatch.setattr("errorkb.cli.diagnosing.child._DRAIN_SECONDS", 0.1)
    result = errorkb("run", "--", "sh", "-c", "sleep 60 & echo $!")
    os.kill(int(result.out), signal.SIGKILL)
    assert result.status == 0


@pytest.mark.parametrize(("words", "status"), [([], 2), (["./absent"], 127), ([__file__], 126)])
def test_a_command_that_cannot_start_has_a_shells_status(errorkb, words, status):
    result = errorkb("run", "--", *words)
    assert (result.status, result.err[:9]) == (status, "errorkb: ")


def test_the_command_gets_the_users_environment_and_terminal():
    reader, writer = os.openpty()
    code = "import os; print(os.isatty(1), os.getenv('DJANGO_SETTINGS_MODULE'), os.getenv('TZ'))"
    theirs = environment(DJANGO_SETTINGS_MODULE="shop.settings", TZ="Asia/Tokyo")
    subprocess.run([*ERRORKB, "run", *python(code)], env=theirs, stdout=writer, check=True)
    assert os.read(reader, 100) == b"True shop.settings Asia/Tokyo\r\n"
    os.close(reader)
    os.close(writer)


def test_a_request_to_stop_reaches_the_command_and_is_not_diagnosed():
    command = [*ERRORKB, "run", *python("import time; print('up', flush=True); time.sleep(60)")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(), **pipes) as process:
        assert process.stdout.read(2) == b"up"
        process.terminate()
        assert (process.wait(10), process.stderr.read()) == (143, b"")


def test_two_streams_into_one_file_keep_their_order():
    code = "import os\nfor n in range(2000): os.write(1 + n % 2, b'%d ' % n)"
    together = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run([*ERRORKB, "run", *python(code)], env=environment(), **together)
    assert done.stdout.split() == [b"%d" % n for n in range(2000)]


@pytest.mark.parametrize("name", ["SIGUSR1", "SIGQUIT"])
def test_a_signal_that_the_command_handles_reaches_it(name):
    code = (
        f"import signal, sys; signal.signal(signal.{name}, lambda *_: sys.exit(0))\n"
        "import time; print('ready ' * 9999, flush=True); time.sleep(60); sys.exit(1)"
    )
    command = [*ERRORKB, "run", *python(code)]
    # A shell starts its background jobs with SIGQUIT ignored, and `run` would leave it so.
    as_by_default = partial(signal.signal, getattr(signal, name), signal.SIG_DFL)
    apart = {"env": environment(), "start_new_session": True, "preexec_fn": as_by_default}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **apart) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
        process.communicate()
    assert process.returncode == 0
