import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]

    operations = [
        migrations.AddField(
            "advice",
            "follows",
            models.CharField(blank=True, editable=False, max_length=16),
        ),
        migrations.AddField("mute", "author", models.CharField(blank=True, max_length=150)),
        migrations.AddField("mute", "muted_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("scanjob", "repo", models.CharField(blank=True, max_length=255)),
        migrations.AddField("scanjob", "release", models.CharField(blank=True, max_length=255)),
        migrations.AlterField(
            "scanjob",
            "status",
            models.CharField(
                choices=[
                    ("queued", "Queued"),
                    ("running", "Running"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                ],
                db_index=True,
                default="queued",
                max_length=16,
            ),
        ),
        migrations.RemoveConstraint("advicerevision", "one_revision_a_version"),
        migrations.AlterField(
            "advicerevision",
            "advice",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="revisions",
                to="catalog.advice",
            ),
        ),
        migrations.AddField(
            "advicerevision",
            "project",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="catalog.project",
            ),
        ),
        migrations.AddField(
            "advicerevision",
            "template_key",
            models.CharField(default="", max_length=16),
            preserve_default=False,
        ),
    ]
