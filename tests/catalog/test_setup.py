import shutil

import pytest
from django.db import connection

from errorkb.catalog.db import setup
from errorkb.catalog.exchange.readers.fields import FieldError
from errorkb.catalog.ingest.entries import read_entries
from errorkb.catalog.records import get_record
from errorkb.errors import InputError

pytestmark = pytest.mark.usefixtures("catalog")

LENGTH = "8b1a41be6c564a9e"


def test_bundled_records_load_once(django_assert_num_queries):
    setup.ensure_ready()
    assert get_record(LENGTH).origin == "bundled"
    with django_assert_num_queries(1):
        setup.ensure_ready()


def test_an_upgrade_replaces_bundled_advice_and_keeps_the_page(settings, tmp_path):
    setup.ensure_ready()
    slug = get_record(LENGTH).record.slug
    settings.ERRORKB_FIXTURES = shutil.copytree(settings.ERRORKB_FIXTURES, tmp_path / "next")
    file = settings.ERRORKB_FIXTURES / "advice/vllm/synthetic-acceptance.yaml"
    file.write_text(file.read_text().replace("Synthetic rejection", "Reworded rejection"))
    setup.ensure_ready()
    view = get_record(LENGTH)
    assert (view.record.slug, view.advice().meaning.split()[0]) == (slug, "Reworded")


def test_another_programs_database_is_left_alone(settings):
    if connection.vendor == "sqlite":
        pytest.skip("only DATABASE_URL can name one")
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE catalog_catalogstate; CREATE TABLE shop_order (id int)")
    with pytest.raises(InputError, match="another program's tables"):
        setup._refuse_anothers_database()


def test_a_fault_in_an_advice_file_is_named(tmp_path):
    (tmp_path / "a.yaml").write_text("repo: a/b\nentries:\n  - {message: x, solution: [y]}\n")
    with pytest.raises(FieldError, match=r"a\.yaml, entry 1, field 'solution': is not a known"):
        list(read_entries(tmp_path))
