"""Records and projects."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from errorkb.addresses import base_url
from errorkb.api import shapes, writes
from errorkb.api.requests import (
    ListFilters,
    ListOptions,
    RecordOptions,
    SearchOptions,
    validated,
)
from errorkb.api.tokens import IsEditorOrReading
from errorkb.catalog.models import CatalogState
from errorkb.catalog.records import NoSuchSiteError, NotFoundError, RecordView, get_record, views_of
from errorkb.catalog.search import Filters, browse, search
from errorkb.catalog.serializers.public import record_json, repos_json
from errorkb.catalog.serializers.reply import shown_proof
from errorkb.errors import InputError
from errorkb.team import changes

_DEFAULT_MATCHES = 5
_MOST_MATCHES = 25


def record_or_404(request: Request, uid: str) -> RecordView:
    try:
        return get_record(uid, request.query_params.get("site"))
    except NoSuchSiteError as error:
        raise NotFound(str(error)) from error
    except NotFoundError as error:
        raise NotFound("not found") from error


def _versioned(**body: Any) -> Response:
    return Response({**body, "datasetVersion": CatalogState.current().dataset_version})


def record_reply(request: Request, view: RecordView, status: int = 200) -> Response:
    proof = shown_proof(view.text)
    response = _versioned(
        record=record_json(view, base_url(request)),
        url=view.url(base_url(request)),
        adviceOrigin=view.origin.value,
        adviceVersion=changes.version_of(view),
        proof=proof.as_json() if proof else None,
        sites=[
            {"site": site.key, "release": site.release.version or None, "line": site.line}
            for site in view.sites()
        ],
    )
    response.status_code = status
    return response


class ErrorDetail(APIView):
    permission_classes = [IsEditorOrReading]

    @extend_schema(
        "getRecord", [RecordOptions], responses={200: shapes.RECORD_REPLY}, tags=["records"]
    )
    def get(self, request: Request, uid: str) -> Response:
        """One record in schema 2, with its URL, its sites and the origin of its advice."""
        return record_reply(request, record_or_404(request, uid))

    @extend_schema(
        "replaceRecord",
        request=writes.RecordEdit,
        responses={200: shapes.RECORD_REPLY},
        tags=["team"],
    )
    def put(self, request: Request, uid: str) -> Response:
        """Replace a record that your team wrote. A new message gives it a new id."""
        record_or_404(request, uid)
        given, author = validated(writes.RecordEdit, request.data), request.user.get_username()
        draft = writes.draft_from(given)
        saved = changes.update_record(uid, draft, author=author, based_on=given["basedOn"])
        return record_reply(request, saved)

    @extend_schema("deleteRecord", responses={204: None}, tags=["team"])
    def delete(self, request: Request, uid: str) -> Response:
        """Delete a record that your team wrote."""
        changes.delete_record(record_or_404(request, uid))
        return Response(status=204)


class Pages(PageNumberPagination):
    page_size = 50
    page_size_query_param = "limit"
    max_page_size = 200


class ErrorList(APIView):
    permission_classes = [IsEditorOrReading]

    @extend_schema(
        "listRecords", [ListOptions], responses={200: shapes.RECORD_PAGE}, tags=["records"]
    )
    def get(self, request: Request) -> Response:
        """Records, a page at a time."""
        records = browse(Filters(**validated(ListFilters, request.query_params)))
        pages = Pages()
        keys = pages.paginate_queryset(records.values_list("pk", flat=True), request)
        views = views_of(browse(Filters()).filter(pk__in=keys or ()))
        page = pages.get_paginated_response([record_json(v, base_url(request)) for v in views])
        return _versioned(**page.data)

    @extend_schema(
        "createRecord",
        request=writes.NewRecord,
        responses={201: shapes.RECORD_REPLY},
        tags=["team"],
    )
    def post(self, request: Request) -> Response:
        """Add a record of your team's own. It matches at once."""
        draft = writes.draft_from(validated(writes.NewRecord, request.data))
        saved = changes.create_record(draft, author=request.user.get_username())
        return record_reply(request, saved, 201)


class Search(APIView):
    """Records for a message, a fragment of one, an error code or plain words."""

    @extend_schema(
        "search", [SearchOptions], responses={200: shapes.SEARCH_REPLY}, tags=["diagnosis"]
    )
    def get(self, request: Request) -> Response:
        asked = request.query_params
        text = asked.get("q", "").strip() or asked.get("message", "").strip()
        if not text:
            raise InputError("missing q parameter")
        results = search(text, Filters(**validated(ListFilters, asked)))
        hits = results.hits(_clamped(asked.get("limit", "")))
        matches = [hit.as_json(base_url(request)) for hit in hits]
        return Response({"matches": matches, "datasetVersion": results.dataset_version})


def _clamped(limit: str) -> int:
    try:
        return max(1, min(int(limit), _MOST_MATCHES))
    except ValueError:
        return _DEFAULT_MATCHES


class RepoList(APIView):
    """Every project that has records."""

    @extend_schema("listRepos", responses={200: shapes.REPOS_REPLY}, tags=["records"])
    def get(self, request: Request) -> Response:
        return _versioned(repos=repos_json())
