"""The routes that need no episode."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.responses import PlainTextResponse

from dataops_core.catalog import Catalog
from dataops_core.schemas import Json
from dataops_env.server import descriptions
from dataops_env.server.service import Service
from dataops_env.server.transports.http import REFUSALS, while_connected


def about_routes(service: Service, catalog: Catalog) -> APIRouter:
    router = APIRouter(tags=["About"], responses=REFUSALS)

    @router.head("/health", include_in_schema=False)
    @router.get("/health", responses={503: {"description": "The journal's disk is full"}})
    async def health(response: Response) -> dict[str, str]:
        """Healthy while the server is up and can write its journal. It needs no API key."""
        if service.journal.disk_fault is None:
            return {"status": "healthy"}
        response.status_code = 503
        return {"status": "unhealthy", "detail": service.journal.disk_fault}

    @router.get("/tasks")
    async def tasks() -> Json:
        """Every task, with its budget, actions and options."""
        return descriptions.tasks(catalog)

    @router.get("/grader")
    async def grader() -> Json:
        """The formulas, weights and rewards."""
        return descriptions.grader(catalog)

    @router.post("/baseline")
    async def baseline(request: Request) -> Json:
        """Play the heuristic agent on the starter tasks."""
        async with while_connected(request):
            return await service.baseline(catalog)

    @router.get("/schema")
    async def schema() -> Json:
        """JSON schemas of the action, the observation and the state."""
        return descriptions.schema(catalog)

    @router.get("/metadata")
    async def metadata() -> Json:
        """The name, description and version."""
        return descriptions.metadata(catalog)

    @router.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """Sessions, steps, latency, errors and outcomes, for Prometheus."""
        return Response(service.metrics.render(service.gauges()), media_type=CONTENT_TYPE_LATEST)

    return router
