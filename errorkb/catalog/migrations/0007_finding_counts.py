import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0006_deployments"),
    ]

    operations = [
        migrations.CreateModel(
            name="FindingCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("record", models.CharField(max_length=16)),
                ("project", models.CharField(blank=True, max_length=255)),
                ("deployment", models.CharField(max_length=100)),
                ("severity", models.CharField(max_length=16)),
                ("count", models.PositiveBigIntegerField(default=0)),
                ("first_seen", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("record", "project", "deployment", "severity"),
                        name="one_row_a_series",
                    )
                ],
            },
        ),
    ]
