from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CatalogConfig(AppConfig):
    name = "errorkb.catalog"

    def ready(self) -> None:
        from errorkb.catalog.db import fulltext

        post_migrate.connect(fulltext.install, sender=self)
