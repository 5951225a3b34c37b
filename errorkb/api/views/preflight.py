from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from errorkb.addresses import base_url
from errorkb.api import shapes
from errorkb.api.requests import validated
from errorkb.catalog.launch.preflight import preflight_text
from errorkb.preflight.reply import PreflightReply


class PreflightBody(serializers.Serializer[Any]):
    command = serializers.CharField(
        trim_whitespace=False,
        help_text="A command, or a script, YAML config, Dockerfile or manifest that holds one.",
    )
    release = serializers.CharField(default=None, allow_null=True, max_length=255)
    to = serializers.CharField(default=None, allow_null=True, max_length=255)
    repo = serializers.CharField(default=None, allow_null=True, max_length=255)
    modelConfig = serializers.DictField(
        source="model_config", default=None, allow_null=True, help_text="The model's config.json."
    )
    files = serializers.DictField(
        child=serializers.CharField(trim_whitespace=False),
        default=dict,
        help_text="The text of each config file, by the name that the command gives it.",
    )


class PreflightView(APIView):
    """Check a launch command against the program's source. It is neither run nor stored."""

    @extend_schema(
        "preflight",
        request={"application/json": PreflightBody},
        responses={200: shapes.shape_of(PreflightReply)},
        tags=["diagnosis"],
    )
    def post(self, request: Request) -> Response:
        data = request.data
        if isinstance(data, dict) and "model_config" in data:
            data = {"modelConfig": data["model_config"], **data}
        reply = preflight_text(**validated(PreflightBody, data), base_url=base_url(request))
        return Response(reply.as_json())
