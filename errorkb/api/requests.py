"""What the routes accept."""

from typing import Any

from rest_framework import serializers

from errorkb.catalog.diagnosis import DEFAULT_LIMIT, DEFAULT_VARIANTS
from errorkb.reply import MOST_VARIANTS
from errorkb.vocabulary import Severity


class MatchOptions(serializers.Serializer[Any]):
    repo = serializers.CharField(default="", allow_blank=True, allow_null=True, max_length=255)
    limit = serializers.IntegerField(default=DEFAULT_LIMIT, min_value=0, help_text="0 is no limit.")
    variants = serializers.IntegerField(
        default=DEFAULT_VARIANTS,
        min_value=0,
        max_value=MOST_VARIANTS,
        help_text="How many other texts of one error are listed.",
    )
    deployment = serializers.CharField(
        default="", allow_blank=True, allow_null=True, help_text="The service that wrote the log."
    )


class MatchBody(MatchOptions):
    log = serializers.CharField()


class LookupQuery(serializers.Serializer[Any]):
    online = serializers.BooleanField(
        default=False, help_text="Look through releases on the server's package index."
    )
    installed = serializers.CharField(
        default="", allow_blank=True, help_text="Versions, as in `flask==2.0.3,werkzeug==3.0.6`."
    )


class RecordOptions(serializers.Serializer[Any]):
    site = serializers.CharField(required=False, help_text="A key from the record's `sites`.")


class ListFilters(serializers.Serializer[Any]):
    repo = serializers.CharField(default="", allow_blank=True)
    release = serializers.CharField(default="", allow_blank=True)
    severity = serializers.ChoiceField(list(map(str, Severity)), default="", allow_blank=True)
    tag = serializers.CharField(default="", allow_blank=True)

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        # `class` cannot be an attribute's name.
        by_class = serializers.CharField(default="", allow_blank=True, source="error_class")
        return {**super().get_fields(), "class": by_class}


class ListOptions(ListFilters):
    page = serializers.IntegerField(default=1)
    limit = serializers.IntegerField(default=50, help_text="At most 200.")


class SearchOptions(ListFilters):
    q = serializers.CharField(help_text="`message` is another name for it.")
    limit = serializers.IntegerField(default=5, help_text="Clamped to 1-25.")


def validated(kind: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    serializer = kind(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
