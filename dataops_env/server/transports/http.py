"""Reading requests and writing answers, for all HTTP routes."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

import orjson
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from dataops_core.schemas import Json
from dataops_env.server import wire
from dataops_env.server.errors import Refusal


class ErrorBody(BaseModel):
    detail: str = Field(description="What was wrong, and how to mend it")
    code: str


REFUSALS: dict[int | str, Json] = {
    "4XX": {"model": ErrorBody, "description": "Refused. The episode is as it was."}
}


class FastJSON(JSONResponse):
    def render(self, content: Any) -> bytes:
        return orjson.dumps(content)


def refusal_response(refusal: Refusal, headers: Mapping[str, str] | None = None) -> FastJSON:
    extra = {
        401: {"WWW-Authenticate": 'Basic realm="DataOps Env"'},
        429: {"Retry-After": "1"},
    }.get(refusal.status, {})
    body = {"detail": refusal.message, "code": refusal.code}
    return FastJSON(body, refusal.status, {**extra, **(headers or {})})


async def read_object(request: Request) -> Json:
    """The body as JSON whatever its declared type, since `curl -d` declares a form."""
    try:
        body = await request.body()
    except ClientDisconnect:
        raise Refusal(400, "INVALID_JSON", "The body was cut short.") from None
    return wire.load_object(body, "The body") if body.strip() else {}


@asynccontextmanager
async def while_connected(request: Request) -> AsyncIterator[None]:
    """Cancels what it guards, with its jobs, if the client goes. Read the body first."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        connected.reschedule(0)

    try:
        async with asyncio.timeout(None) as connected:
            watcher = asyncio.create_task(watch())
            try:
                yield
            finally:
                watcher.cancel()
    except TimeoutError:
        if not connected.expired():
            raise
        raise Refusal(400, "CLIENT_GONE", "The client left before its answer.") from None


def documented_body(schema: Json, examples: Mapping[str, Json], required: bool = True) -> Json:
    """For /docs: the body of a route that reads its own."""
    named = {name: {"summary": name, "value": value} for name, value in examples.items()}
    content = {"application/json": {"schema": schema, "examples": named}}
    return {"requestBody": {"required": required, "content": content}}
