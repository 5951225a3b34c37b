import json
import os
import subprocess
import sys

import pytest

from errorkb.errors import InputError
from errorkb.library_words import FILE_NAME, read_words

DIAGNOSE = """
import json, sys
from tests.matcher.helpers import findings
print(json.dumps([(f.role, f.error_class) for f in findings(sys.stdin.read())]))
"""
LOG = "kiln.PoolLostError: pool 3 has gone cold\nValueError: the glaze is 40% too thick\n"


def roles(home):
    done = subprocess.run(
        [sys.executable, "-c", DIAGNOSE],
        input=LOG,
        env=os.environ | {"ERRORKB_HOME": str(home)},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def test_a_users_own_words_change_which_error_is_the_cause(tmp_path):
    assert roles(tmp_path)[0] == ["cause", "kiln.PoolLostError"]
    (tmp_path / FILE_NAME).write_text("[kiln]\r\nwrapper_classes = ['PoolLostError']", "utf-16")
    assert roles(tmp_path) == [["cause", "ValueError"], ["consequence", "kiln.PoolLostError"]]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("kiln = 3", "must be a table"),
        ("[kiln", "cannot read"),
        ("kiln.wrappers = ['A']", "kiln.wrappers is not one of banners"),
        ("kiln.wrapper_classes = ['']", "must be text"),
        ("kiln.wrapper_phrases = ['gone (']", "is not a regular expression"),
        ("kiln.banners = ['kiln v']", "round brackets around the version"),
    ],
)
def test_a_faulty_file_is_refused_with_the_place_of_the_fault(tmp_path, text, complaint):
    path = tmp_path / FILE_NAME
    path.write_text(text)
    with pytest.raises(InputError, match=complaint):
        list(read_words(path))
