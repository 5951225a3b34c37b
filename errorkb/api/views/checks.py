from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from errorkb.api import shapes
from errorkb.api.requests import RecordOptions
from errorkb.api.views.records import record_or_404
from errorkb.catalog.records import RecordView
from errorkb.checks import Runnable
from errorkb.errors import InputError

_BODY = {"application/json": shapes.fields(inputs=shapes.MAPPING)}


@extend_schema(tags=["checks"], parameters=[RecordOptions])
class CheckView(APIView):
    @extend_schema("getCheck", responses={200: shapes.CHECK})
    def get(self, request: Request, uid: str) -> Response:
        """The record's check: its condition, inputs, examples and Python."""
        return Response(_check_of(record_or_404(request, uid)).describe().as_json())

    @extend_schema("runCheck", request=_BODY, responses={200: shapes.OUTCOME})
    def post(self, request: Request, uid: str) -> Response:
        """Run the record's check on the given inputs."""
        view = record_or_404(request, uid)
        check = _check_of(view)
        inputs = request.data.get("inputs") if isinstance(request.data, dict) else None
        if not isinstance(inputs, dict):
            raise InputError('missing inputs: send {"inputs": {"NAME": value}}')
        return Response(check.run(inputs, view.policy).as_json())


def _check_of(view: RecordView) -> Runnable:
    if not view.check:
        raise NotFound(f"this record has no check: {view.no_check_reason}")
    return view.check
