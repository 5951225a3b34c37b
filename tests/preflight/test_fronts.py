import json
from pathlib import Path

import pytest

from errorkb.catalog.models import Release, SettingRecord, Startup
from errorkb.mcp.tools import Tools
from errorkb.preflight.commands.launches import Launch
from errorkb.preflight.local_files import attachments_for

FAULTY = "kiln fire --shelves 5 --damper 1.5 --clay brick --heat 2k --glase gloss"
CORRECTED = "kiln fire --shelves 4 --damper 1.0 --clay porcelain --heat 1300 --glaze gloss"

pytestmark = pytest.mark.usefixtures("kiln")


def reply(errorkb, *words):
    return json.loads(errorkb("preflight", "--json", *words).out)


def test_every_fault_is_found_in_one_pass_and_corrected(errorkb):
    found = reply(errorkb, "--", *FAULTY.split())
    assert (found["package"], found["release"]) == ("kiln", "2.0")
    blamed = {each["settings"][0] for each in found["problems"] if each["severity"] == "error"}
    assert blamed == {"--shelves", "--damper", "--clay", "--heat", "--glase"}
    assert found["commands"][0]["corrected"] == CORRECTED
    [pots] = [each for each in found["problems"] if "pots" in each["text"]]
    assert pots["text"] == "12 pots cannot be spread over 5 shelves"
    assert pots["record"]["filePath"] == "kiln/config.py"
    assert pots["fixes"][0]["text"] == "Set `--shelves` to `4` or `6`."
    assert errorkb("preflight", "--", *FAULTY.split()).status == 1


def test_a_guard_on_a_rewritten_value_is_no_error(errorkb):
    result = errorkb("preflight", "--", "kiln", "fire", "--shelves", "2", "--fan", "--vents", "9")
    assert result.status == 0
    assert "1 could not be" in result.out


def test_a_variable_counts_and_a_misspelt_one_is_named(errorkb):
    assert reply(errorkb, "--", "KILN_ALLOW_HOT=1", "kiln", "fire", "--heat=2k")["problems"] == []
    [problem] = reply(errorkb, "--", "KILN_ALOW_HOT=1", "kiln", "fire")["problems"]
    assert problem["severity"] == "warning"
    assert "KILN_ALLOW_HOT" in problem["fixes"][0]["text"]


def test_files_become_annotations_at_their_lines(errorkb):
    Path("run.sh").write_bytes("set -e\nkiln fire \\\n  --soak -1\n".encode("utf-16"))
    Path("kiln.yaml").write_text("pots: 10\nshelves: 3\n")
    Path("other.yaml").write_text("colour: blue\n")
    result = errorkb("preflight", "--format", "github", "run.sh", "kiln.yaml", "other.yaml")
    first, second = result.out.splitlines()
    assert first.startswith("::error ") and "file=run.sh,line=3::the soak must" in first
    assert "file=kiln.yaml,line=1::10 pots" in second
    assert errorkb("preflight", "other.yaml").status == 0


def test_an_upgrade_tells_what_is_gone_what_fires_and_what_moves(errorkb):
    command = ["kiln", "fire", "--racks", "2", "--soak", "-1"]
    assert errorkb("preflight", "--release", "1.0", "--", *command).status == 0
    found = reply(errorkb, "--release", "1.0", "--to", "2.0", "--", *command)
    assert [(e["settings"], e["isNew"]) for e in found["problems"]] == [
        (["--racks"], True),
        (["--soak"], True),
    ]
    assert found["commands"][0]["corrected"] == "kiln fire --shelves 2 --soak 0"
    changes = {each["setting"]: each["text"] for each in found["commands"][0]["changes"]}
    assert changes["--heat"] == "Its default moves from `800` to `900`."


def test_what_cannot_be_checked_is_refused_with_its_reason(errorkb):
    assert (
        "kiln 3.0 is not scanned" in errorkb("preflight", "--release", "3.0", "--", "kiln", "a").err
    )
    assert "errorkb scan" in errorkb("preflight", "--", "oven", "--hot").err
    Startup.objects.all().delete()
    result = errorkb("preflight", "--", "kiln", "fire")
    assert result.status == 2 and "scanned before settings were kept" in result.err


def test_the_api_and_mcp_give_the_command_lines_reply(errorkb, client):
    sent = client.post("/api/preflight", {"command": FAULTY}, content_type="application/json")
    expected = [each["text"] for each in reply(errorkb, "--", *FAULTY.split())["problems"]]
    for found in (sent.json(), Tools(mask=True).preflight(FAULTY)):
        assert [each["text"] for each in found["problems"]] == expected
    assert client.post("/api/preflight", {}, content_type="application/json").status_code == 400


def test_the_server_reads_no_file_that_a_command_names(client, tmp_path):
    (tmp_path / "a.yaml").write_text("shelves: 5\n")
    body = {"command": f"kiln fire --config {tmp_path}/a.yaml"}
    found = client.post("/api/preflight", body, content_type="application/json").json()
    assert found["problems"] == [] and "was not read" in found["commands"][0]["notes"][0]


def test_the_paste_box_knows_a_command_from_a_search(client):
    page = client.post("/", {"log": FAULTY + " --pots '<b>'"}).text
    assert "will refuse this command" in page and "<b>" not in page
    assert "will refuse" not in client.post("/", {"log": "kiln too hot"}).text


def test_a_setting_is_found_by_search_and_has_a_page(client):
    link = "/-/settings/acme/kiln/?name=--heat"
    assert link in client.get("/search/", {"q": "--heat"}).text
    page = client.get(link).text
    assert all(each in page for each in ("peak temperature", "800", "900", "would melt the kiln"))
    assert "KILN_ALLOW_HOT" in client.get("/-/settings/acme/kiln/?kind=variable").text
    assert client.get("/-/settings/acme/kiln/?name=--nothing").status_code == 404


def test_the_compare_page_opens_on_settings(client):
    assert "It is now <code>--shelves</code>" in client.get("/-/compare/acme/kiln/").text
    assert "--racks" not in client.get("/-/compare/acme/kiln/?q=default").text


def test_a_logs_own_command_names_the_next_failure(errorkb):
    log = "+ kiln fire --shelves 5 --soak -1\nValueError: 12 pots cannot be spread over 5 shelves\n"
    found = json.loads(errorkb("match", "--json", stdin=log).out)
    assert found["findings"][0]["fixes"][-1]["command"] == "kiln fire --shelves 4 --soak 0"
    assert "the soak must not be negative" in found["notes"][0]
    assert "errorkb preflight" in errorkb("match", stdin="kiln fire --shelves 5\n").out


def test_an_export_carries_the_settings(errorkb):
    before = sorted(SettingRecord.objects.values_list("release__version", "name", "words"))
    errorkb("export", "out")
    errorkb("remove", "acme/kiln")
    assert not Release.objects.scanned().exists()
    assert errorkb("import", "out/errorkb.jsonl").status == 0
    assert sorted(SettingRecord.objects.values_list("release__version", "name", "words")) == before
    assert reply(errorkb, "--", *FAULTY.split())["commands"][0]["corrected"] == CORRECTED


def test_a_models_config_is_found_in_the_hugging_face_cache(tmp_path):
    folder = tmp_path / "hub" / "models--acme--m"
    (folder / "snapshots" / "abc").mkdir(parents=True)
    (folder / "snapshots" / "abc" / "config.json").write_text('{"num_attention_heads": 32}')
    (folder / "refs").mkdir()
    (folder / "refs" / "main").write_text("abc")
    launch = Launch("vllm", ("serve", "acme/m"), {"HF_HUB_CACHE": str(tmp_path / "hub")})
    assert attachments_for(launch, None).model_config == {"num_attention_heads": 32}
