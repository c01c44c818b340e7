"""OpenEnv's Task API, over HTTP."""

from typing import TypeVar

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict

from dataops_core.catalog import Catalog, checked
from dataops_core.schemas import Json
from dataops_core.task import Split
from dataops_core.task_listing import TaskListing
from dataops_env.server.errors import Refusal
from dataops_env.server.transports.http import REFUSALS, FastJSON, documented_body, read_object


class InSplit(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    split: Split


class AtIndex(InSplit):
    index: int


class InRange(InSplit):
    start: int | None = None
    stop: int | None = None


BodyT = TypeVar("BodyT", bound=InSplit)


def task_api_routes(catalog: Catalog) -> APIRouter:
    router = APIRouter(tags=["Task API"], responses=REFUSALS)

    @router.get("/list_environments")
    async def list_environments() -> list[str]:
        """The names under which the other Task API routes are found."""
        return list(catalog.specs)

    for name in catalog.specs:
        router.include_router(_routes_of(name, TaskListing(catalog.only(name))), prefix=f"/{name}")
    return router


def _routes_of(name: str, listing: TaskListing) -> APIRouter:
    router = APIRouter()

    @router.get("/splits")
    async def splits() -> list[Json]:
        """The splits."""
        return listing.list_splits()

    @router.post("/tasks", openapi_extra=_docs(InSplit))
    async def split_tasks(request: Request) -> Response:
        """A split's items. Each is a body for /reset."""
        body = await _read(request, InSplit)
        return FastJSON({"tasks": listing.list_tasks(body.split), "env_name": name})

    @router.post("/num_tasks", openapi_extra=_docs(InSplit))
    async def num_tasks(request: Request) -> Json:
        """How many items a split lists."""
        return {"num_tasks": listing.num_tasks((await _read(request, InSplit)).split)}

    @router.post("/task", openapi_extra=_docs(AtIndex, index=3))
    async def task(request: Request) -> Json:
        """One item."""
        body = await _read(request, AtIndex)
        try:
            return {"task": listing.get_task(body.split, body.index)}
        except IndexError as error:
            raise Refusal(400, "VALIDATION_ERROR", str(error)) from None

    @router.post("/task_range", openapi_extra=_docs(InRange, start=0, stop=5))
    async def task_range(request: Request) -> Response:
        """The items from `start` up to `stop`."""
        body = await _read(request, InRange)
        return FastJSON({"tasks": listing.get_task_range(body.split, body.start, body.stop)})

    return router


async def _read(request: Request, model: type[BodyT]) -> BodyT:
    return checked(model, await read_object(request))


def _docs(model: type[InSplit], **example: int) -> Json:
    return documented_body(model.model_json_schema(), {"In test": {"split": "test", **example}})
