import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from errorkb.errors import InputError
from errorkb.preflight.commands.files import commands_in
from errorkb.preflight.commands.launches import launches_in
from errorkb.preflight.commands.logged import logged_launch

ENTRIES = {"kiln", "-m kiln.server", "vllm", "-m vllm.entrypoints.openai.api_server"}
FILES = {
    "script": 'export KILN_A=1\nN=${N:-3}\nexec kiln fire \\\n  --shelves "$N" > log 2>&1 & # go',
    "array": 'ARGS=(\n  --shelves 3 # three\n)\nKILN_A=1 nohup ./bin/kiln fire "${ARGS[@]}"',
    "docker run": "docker run --rm -it -e KILN_A=1 -p 1:1 acme/image kiln fire --shelves 3",
    "dockerfile": 'FROM python\nENV KILN_A=1\nENTRYPOINT ["kiln", "fire"]\nCMD ["--shelves", "3"]',
    "shell form": "FROM python\nENV KILN_A 1\nCMD kiln fire \\\n --shelves 3",
    "compose": "services:\n a:\n  image: x\n  environment: [KILN_A=1]\n"
    "  command: >\n   kiln fire\n   --shelves 3",
    "pod": "kind: Pod\nspec:\n containers:\n - name: a\n   env: [{name: KILN_A, value: '1'}]\n"
    "   command: [kiln]\n   args: [fire, --shelves, 3]",
    "pod script": "containers:\n- name: a\n  command: [sh, -c]\n"
    "  args: ['KILN_A=1 kiln fire --shelves 3']",
    "workflow": "jobs:\n a:\n  env: {KILN_A: 1}\n  steps:\n  - run: kiln fire --shelves 3",
}


def launches(text, name=""):
    return [each for found in commands_in(text, name) for each in launches_in(found, ENTRIES)]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_kind_of_file_gives_the_same_launch(name, line_end):
    [found] = launches("\ufeff" + FILES[name].replace("\n", line_end))
    assert (found.entry, found.arguments) == ("kiln", ("fire", "--shelves", "3"))
    assert found.environment == {"KILN_A": "1"}


@pytest.mark.parametrize(
    "text",
    [
        "pip install kiln",
        "uv pip install kiln",
        "echo kiln fire",
        "sudo helm repo add kiln url",
        "# kiln fire",
        "cat <<E\nkiln a\nE",
    ],
)
def test_a_mention_is_no_launch(text):
    assert launches(text) == []


def test_an_image_gives_its_command_and_release():
    [found] = launches("docker run vllm/vllm-openai:v0.8.5 --model m")
    assert (found.entry, found.version) == ("-m vllm.entrypoints.openai.api_server", "0.8.5")
    assert found.text == "docker run vllm/vllm-openai:v0.8.5 --model m"


def test_what_a_script_does_not_settle_is_not_judged(script):
    check = script(
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--n', type=int)\n"
        "p.add_argument('--of', required=True)\na = p.parse_args()\nassert a.n == 1"
    )
    for text in ("--n $(nproc) --of a", "--n 1 $MORE", "--n <count> --of a", "--n $N --of a"):
        [found] = launches(f"if x; then N=1; else N=2; fi\nkiln {text}")
        assert check(" ".join(f"'{each}'" for each in found.arguments)).problems == []


def test_a_log_gives_its_echoed_command_or_its_parsed_values():
    echoed = logged_launch(["2026-01-01T00:00:00Z + python3 -m kiln.server --shelves 3"], ENTRIES)
    assert (echoed.entry, echoed.arguments) == ("-m kiln.server", ("--shelves", "3"))
    line = "INFO [utils.py:1] non-default args: {'model': 'm', 'mode': <Mode.A: 1>, 'seed': 3}"
    assert logged_launch([line], ENTRIES).presets["seed"] == 3


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"\"'\\$(){}<>|&;#=-: \n`", "kiln", "FROM a\n", "CMD ", "sh -c "]))
)
def test_any_text_is_read_or_refused(parts):
    try:
        found = launches("".join(parts))
    except InputError:
        return
    assert all(each.entry == "kiln" for each in found)
