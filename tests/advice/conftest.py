import pytest

from tests.advice import bundle


@pytest.fixture(scope="session")
def bundled_matcher(django_db_setup, django_db_blocker):
    """A matcher over all the bundled advice, loaded as on first start."""
    from django.db import transaction

    from errorkb.catalog.ingest.bundled import load_bundled
    from errorkb.catalog.matching.index_entries import entries
    from errorkb.matcher import Index, Matcher

    with django_db_blocker.unblock(), transaction.atomic():
        load_bundled(bundle.FOLDER)
        index = Index.build(list(entries()))
        transaction.set_rollback(True)
    return Matcher([index])
