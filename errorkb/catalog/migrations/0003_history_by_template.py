"""On its own, since PostgreSQL cannot change a table's rows and columns in one transaction."""

from django.db import migrations

FILL = """
UPDATE catalog_advicerevision SET
    project_id = (SELECT project_id FROM catalog_advice WHERE id = advice_id),
    template_key = (SELECT template_key FROM catalog_advice WHERE id = advice_id)
"""


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_team_editing")]

    operations = [migrations.RunSQL(FILL, migrations.RunSQL.noop)]
