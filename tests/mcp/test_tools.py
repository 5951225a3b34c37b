import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters

from errorkb.mcp.server import build_server
from tests.cli.logs import CRASH, LENGTH_ID, SECRET, VAULT, VAULT_ERROR
from tests.cli.processes import ERRORKB, environment

pytestmark = pytest.mark.django_db(transaction=True)


async def call_tool(server, name, arguments):
    async with Client(server) as client:
        return await client.call_tool(name, arguments)


@pytest.fixture
def call(bundled, monkeypatch):
    monkeypatch.setattr("errorkb.mcp.server.ensure_ready", lambda: None)
    default = build_server()

    def call(name, server=default, **arguments):
        """The tool's JSON, or the text of its error."""
        result = asyncio.run(call_tool(server, name, arguments))
        if result.is_error:
            return result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    return call


def test_the_command_serves_described_tools_over_standard_streams():
    async def session():
        command, *words = ERRORKB
        process = StdioServerParameters(command=command, args=[*words, "mcp"], env=environment())
        async with Client(process) as client:
            return await client.list_tools(), await client.call_tool("diagnose_log", {"log": CRASH})

    listing, diagnosis = asyncio.run(session())
    assert {tool.name: list(tool.input_schema["properties"]) for tool in listing.tools} == {
        "diagnose_log": ["log", "repo", "limit", "deployment"],
        "preflight": ["command", "release", "to", "repo", "model_config_json"],
        "run_check": ["id", "inputs", "site"],
        "search_error": ["message", "repo", "limit"],
        "get_error": ["id", "repo", "slug", "site"],
        "list_repos": [],
        "refresh_dataset": [],
    }
    assert all(tool.description and tool.annotations.read_only_hint for tool in listing.tools)
    assert diagnosis.structured_content["findings"][0]["record"]["id"] == LENGTH_ID


def test_an_agent_can_go_from_a_log_to_a_tested_fix(call):
    (finding,) = call("diagnose_log", log=CRASH)["findings"]
    record, check = finding["record"], finding["check"]
    target = {"id": record["id"], "site": record["site"]}
    assert "length" in call("run_check", **target)["condition"]
    assert call("run_check", **target, inputs=check["inputs"])["fires"]
    fix = check["suggestions"][0]
    assert not call("run_check", **target, inputs=check["inputs"] | {fix["input"]: fix["value"]})[
        "fires"
    ]


def test_secrets_are_masked_unless_asked_not_to(call, scan):
    scan(VAULT)
    reply = call("diagnose_log", log=VAULT_ERROR)
    assert reply["findings"][0]["values"] == [{"name": "password", "value": "[redacted]"}]
    assert SECRET not in json.dumps(reply)
    assert SECRET in json.dumps(call("diagnose_log", build_server(mask=False), log=VAULT_ERROR))


def test_a_match_is_read_by_id_or_by_slug(call):
    found = call("search_error", message="synthetic_acceptance_length must be in [1, 4]", limit=0)
    (match,) = found["matches"]
    assert (match["id"], found["stale"]) == (LENGTH_ID, False)
    record = call("get_error", id=match["id"])
    assert match["message"] in record["markdown"]
    assert record["url"] == match["url"]
    assert call("get_error", repo=match["repo"], slug=match["url"].split("/")[-2]) == record


def test_a_scan_shows_in_the_list_and_in_a_refresh(call, scan):
    before = call("refresh_dataset")
    assert not before["updated"]
    scan(VAULT)
    after = call("refresh_dataset")
    assert (after["updated"], after["errors"]) == (True, before["errors"] + 1)
    assert not call("refresh_dataset")["updated"]
    assert "acme/widgets" in [repo["repo"] for repo in call("list_repos")["repos"]]


def test_mistakes_come_back_as_errors_that_name_their_cause(call, settings):
    assert "give id, or both repo and slug" in call("get_error", repo="a/b")
    assert "no record has the id" in call("get_error", id="0" * 16)
    assert "three" in call("run_check", id=LENGTH_ID, inputs={"n": "three", "length": 2})
    assert "give a message" in call("search_error", message=" ")
    assert "limit" in call("diagnose_log", log=CRASH, limit=-1)
    settings.ERRORKB_MAX_LOG_BYTES = 10
    assert "larger than" in call("diagnose_log", log=CRASH)
