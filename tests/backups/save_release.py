"""Save a small site with every kind of data, for all later releases to open.

    python -m tests.backups.save_release VERSION

Run it once for a release that changes what is stored. Never regenerate an earlier one.
"""

import gzip
import os
import sys
import textwrap
from pathlib import Path

import django

RELEASES = Path(__file__).with_name("releases")


def populate(folder):
    from errorkb.access.models import ApiToken
    from errorkb.catalog import editing, jobs, releases
    from errorkb.catalog.advice.text import AdviceText
    from errorkb.catalog.exchange.importing import import_paths
    from errorkb.catalog.ingest.scans import scan_source
    from errorkb.catalog.models import Alias
    from errorkb.catalog.records import get_record
    from errorkb.checks import compile_check
    from errorkb.patterns import parse
    from errorkb.web.models import Share
    from tests.access.people import account
    from tests.catalog.builders import POOL, POOL_ID, schema2, write_json

    for name, text in POOL.items():
        (folder / "widgets" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "widgets" / name).write_text(textwrap.dedent(text).lstrip("\n"))
    for version in ("2.0", "1.0"):
        scanned = scan_source(str(folder / "widgets"), repo="acme/widgets", release=version)
    releases.pin_release(scanned.release)
    import_paths([write_json(folder, schema2())])
    pool = get_record(POOL_ID).record
    for meaning in ("First.", "The pool cannot hold {size}."):
        editing.save_advice(pool.project, pool.template, AdviceText(meaning), author="editor")
    quota = parse("tenant is over its quota: {used} of {allowed}")
    editing.save_team_record("acme/app", quota, check=compile_check("used > allowed", quota))
    editing.set_muted(pool.project, parse("pool size must be positive, got {size}").key, True)
    Alias.objects.create(uid="0" * 16, project=pool.project, slug="old", target=POOL_ID)
    ApiToken.issue(account("editor", is_editor=True), "ci")
    Share.objects.create(text="a shared log", expires_at="2999-01-01T00:00:00Z")
    jobs.enqueue("pypi:kiln")


def main(version):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ["ERRORKB_DATABASE_URL"] = "sqlite"
    django.setup()
    from django.conf import settings
    from django.core.management import call_command

    from errorkb.backups.writing import back_up
    from errorkb.catalog.exchange.exporting import export

    home, saved = settings.ERRORKB_HOME, RELEASES / version
    call_command("migrate", verbosity=0)
    populate(home)
    back_up(home / "backup.gz")
    export(home / "export")
    saved.mkdir(parents=True)
    (saved / "backup.jsonl").write_bytes(gzip.decompress((home / "backup.gz").read_bytes()))
    (saved / "errorkb.jsonl").write_bytes((home / "export/errorkb.jsonl").read_bytes())


if __name__ == "__main__":
    main(sys.argv[1])
