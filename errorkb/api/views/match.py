from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from errorkb.access.lookups import lookup_for
from errorkb.addresses import base_url
from errorkb.api import shapes
from errorkb.api.parsers import LogJSONParser
from errorkb.api.requests import LookupQuery, MatchBody, MatchOptions, validated
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.serializers.reply import reply_json
from errorkb.errors import InputError, TooLargeError
from errorkb.logs import LogInput

_BODIES = {
    "text/plain": shapes.TEXT,
    "application/json": MatchBody,
    "multipart/form-data": shapes.fields(file=shapes.many(shapes.TEXT | {"format": "binary"})),
}


class MatchView(APIView):
    """Find the root cause in a log. The log is neither stored nor logged.

    With `Prefer: return=minimal`, all findings are counted for /metrics and the reply is 204.
    """

    parser_classes = [LogJSONParser, MultiPartParser]

    @extend_schema(
        "match",
        [MatchOptions, LookupQuery],
        request=_BODIES,
        responses={200: shapes.MATCH_REPLY, 204: None},
        tags=["diagnosis"],
    )
    def post(self, request: Request) -> Response:
        _refuse_if_too_long(request)
        logs, fields = _read_body(request)
        options = validated(MatchOptions, request.query_params.dict() | fields)
        lookup = lookup_for(request, **validated(LookupQuery, request.query_params.dict()))
        # A log shipper wants only the counts in /metrics, and may take a long reply for a failure.
        is_only_counted = "return=minimal" in request.headers.get("Prefer", "")
        options |= {"limit": 0} if is_only_counted else {}
        report = diagnose(logs, **options, max_bytes=settings.ERRORKB_MAX_LOG_BYTES, lookup=lookup)
        if is_only_counted:
            return Response(status=204)
        return Response(reply_json(report, base_url(request)))


def _refuse_if_too_long(request: Request) -> None:
    framed = request.content_type.startswith(("application/json", "multipart/"))
    limit = settings.ERRORKB_MAX_REQUEST_BYTES if framed else settings.ERRORKB_MAX_LOG_BYTES
    declared = request.headers.get("Content-Length", "")
    if declared.isdecimal() and int(declared) > limit:
        megabytes = settings.ERRORKB_MAX_LOG_BYTES / 2**20
        raise TooLargeError(f"the log is over this server's limit of {megabytes:g} MB")


def _read_body(request: Request) -> tuple[list[LogInput], dict[str, Any]]:
    if request.stream is None:
        raise InputError("the request holds no log")
    if not request.content_type.startswith(("application/json", "multipart/form-data")):
        # Any other type is the log itself: curl labels a posted file as a form.
        return [LogInput("", cast(BinaryIO, request.stream))], {}
    if not isinstance(request.data, dict):
        raise InputError('expected a JSON object such as {"log": "…"}')
    fields = {name: request.data[name] for name in request.data}
    if files := request.FILES.getlist("file"):
        return [LogInput(file.name or "", cast(BinaryIO, file)) for file in files], fields
    if isinstance(fields.get("log"), SpooledTemporaryFile):
        return [LogInput("", cast(BinaryIO, fields["log"]))], fields
    if not isinstance(fields.get("log"), str):
        raise InputError("missing log: send it as text in `log`, or as a multipart `file`")
    return [LogInput.of(fields["log"])], fields
