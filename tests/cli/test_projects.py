"""`scan --project`, and the deployments that it makes."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

from errorkb.catalog import deployments
from tests.scanner.sources.builders import write_tree

LOG = "Error: the widget vault is sealed until morning\n"


def service(name, **versions):
    contents = {"package.json": json.dumps({"name": name, "version": "1.0.0"})}
    contents["main.js"] = f"throw new Error('{name} cannot open its ledger')"
    for package, version in versions.items():
        manifest = json.dumps({"name": package, "version": version})
        contents[f"node_modules/{package}/package.json"] = manifest
        if package != "types":
            code = (
                "\n" * int(version[0])
                + f"throw new Error('the widget {package} is sealed until morning')"
            )
            contents[f"node_modules/{package}/index.js"] = code
    return write_tree(Path(name), contents)


def test_a_project_is_scanned_with_its_dependencies_and_then_skipped(errorkb, monkeypatch):
    service("shop", vault="1.0.0", types="2.0.0")
    first = errorkb("scan", "--project", "shop")
    assert first.status == 0
    assert "Dependencies: 1 scanned, 1 without source" in first.out
    assert "[2/2] scanning vault 1.0.0" in first.err
    assert (
        deployments.pins_of("shop")
        == deployments.pins_of(None)
        == {"shop": "1.0.0", "vault": "1.0.0"}
    )
    monkeypatch.setattr("errorkb.catalog.ingest.project_scans.open_dependency", None)
    again = errorkb("scan", "--project", "shop")
    assert "Dependencies: 1 already in the catalog, 1 without source" in again.out


def test_failures_are_named_and_stop_nothing_else(errorkb, monkeypatch):
    monkeypatch.setenv("PATH", "")
    extra = {
        "api/go.mod": "require a.example/absent v1.0.0",
        "cli/Cargo.lock": "[[",
        "requirements.txt": "flask",
    }
    write_tree(service("shop", vault="1.0.0"), extra)
    result = errorkb("scan", "--project", "shop")
    assert result.status == 2
    assert "Dependencies: 1 scanned, 1 failed" in result.out
    for said in ("cannot find the program go", "Cargo.lock", "flask is not pinned"):
        assert said in result.err
    assert deployments.pins_of("shop")["vault"] == "1.0.0"


def test_a_second_service_leaves_the_first_ones_pins(errorkb):
    errorkb("scan", "--project", service("shop", vault="1.0.0"))
    errorkb("scan", "--project", service("billing", vault="2.0.0"))
    assert [deployments.pins_of(name)["vault"] for name in (None, "shop", "billing")] == [
        "1.0.0",
        "1.0.0",
        "2.0.0",
    ]
    assert errorkb("deployments").out == "default: 3 pins\nbilling: 2 pins\nshop: 2 pins\n"
    assert errorkb("deployments", "billing").out == "billing 1.0.0\nvault 2.0.0\n"
    errorkb("deployments", "billing", "--remove")
    assert "there are: default, shop" in errorkb("deployments", "billing").err


def test_an_upgrade_moves_the_pins_and_says_so(errorkb):
    errorkb("scan", "--project", service("shop", vault="1.0.0", safe="1.0.0"))
    shutil.rmtree("shop")
    result = errorkb("scan", "--project", service("shop", vault="2.0.0"))
    assert "vault 1.0.0 to 2.0.0" in result.err
    assert deployments.pins_of("shop") == {"shop": "1.0.0", "vault": "2.0.0"}
    assert deployments.pins_of(None)["vault"] == "2.0.0"


def test_a_named_deployment_leaves_the_default_alone(errorkb):
    errorkb("scan", "--project", service("shop", vault="1.0.0"), "--deployment", "Shop-EU")
    assert (deployments.names(), deployments.pins_of(None)) == (["shop-eu"], {})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--project", "absent"), "needs a folder"),
        (("--project", "empty"), "no source or locked dependency"),
        (("--project", "shop", "--deployment", "a b"), "cannot name a deployment"),
        (("--env", "shop"), "use `errorkb scan --project shop`"),
    ],
)
def test_bad_use_is_explained(errorkb, words, message):
    service("shop")
    Path("empty").mkdir()
    result = errorkb("scan", *words)
    assert (result.status, message in result.err) == (2, True)


def test_a_diagnosis_shows_the_release_of_the_deployment_that_it_names(errorkb, client):
    errorkb("scan", "--project", service("shop", vault="1.0.0"))
    errorkb("scan", "--project", service("billing", vault="2.0.0"))

    def line(reply):
        return reply["findings"][0]["record"]["lineNumber"]

    for words, expected in (
        ((), 2),
        (("--deployment", "billing"), 3),
        (("--deployment", "shop"), 2),
    ):
        assert line(json.loads(errorkb("match", "--json", *words, stdin=LOG).out)) == expected
    posted = client.post("/api/match", {"log": LOG, "deployment": "billing"}, "application/json")
    assert line(posted.json()) == 3
    assert client.post("/api/match?deployment=absent", LOG, "text/plain").status_code == 400


def test_the_paste_form_offers_the_deployments_and_uses_the_choice(errorkb, client):
    assert 'name="deployment"' not in client.get("/").text
    errorkb("scan", "--project", service("shop", vault="1.0.0"))
    errorkb("scan", "--project", service("billing", vault="2.0.0"))
    assert "<option selected>billing</option>" in client.get("/?deployment=billing").text
    form = {"log": LOG * 2, "deployment": "billing"}
    assert "index.js:2" in client.post("/", {"log": LOG * 2}).text
    assert "index.js:3" in client.post("/", form).text
    assert (
        "index.js:3" in client.post("/", urlencode(form), "application/x-www-form-urlencoded").text
    )
