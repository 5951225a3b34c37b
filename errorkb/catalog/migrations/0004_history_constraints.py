import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0003_history_by_template")]

    operations = [
        migrations.AlterField(
            "advicerevision",
            "project",
            models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.project"
            ),
        ),
        migrations.AddConstraint(
            "advicerevision",
            models.UniqueConstraint(
                fields=("template_key", "project", "version"), name="one_revision_a_number"
            ),
        ),
    ]
