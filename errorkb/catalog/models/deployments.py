from django.db import models


class Deployment(models.Model):
    """A service with a name, and the releases that it runs.

    The default deployment has no row: its releases are those marked `deployed`.
    """

    name = models.CharField(max_length=100, unique=True)
    # By name and not by key, since scanning a release again replaces its row.
    pins = models.JSONField(default=dict, help_text="Package name to version.")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
