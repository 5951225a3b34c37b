from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from errorkb.api import shapes
from errorkb.catalog.matching import indexing
from errorkb.catalog.models import CatalogState


class Health(APIView):
    authentication_classes = []

    @extend_schema("health", tags=["service"], responses={200: shapes.fields(status=shapes.TEXT)})
    def get(self, request: Request) -> Response:
        """200 once the database answers and the match index is loaded."""
        indexing.current(CatalogState.current())
        return Response({"status": "ok"})
