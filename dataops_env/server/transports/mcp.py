"""/mcp: actions as JSON-RPC tools, on the sessions that OpenEnv's tooling opens there."""

from contextlib import suppress

import orjson
from fastapi import APIRouter, Request, Response

from dataops_core.actions import ActionSpec, merged_actions
from dataops_core.catalog import Catalog
from dataops_core.errors import listed, shown
from dataops_core.schemas import Json
from dataops_env.server import descriptions, wire
from dataops_env.server.errors import Refusal
from dataops_env.server.service import Service
from dataops_env.server.transports.http import (
    REFUSALS,
    FastJSON,
    documented_body,
    read_object,
    while_connected,
)

_PROTOCOL_VERSION = "2025-06-18"
_METHODS = (
    "initialize",
    "ping",
    "tools/list",
    "tools/call",
    "openenv/session/create",
    "openenv/session/close",
)
_RPC_CODES = {
    "INVALID_JSON": -32700,
    "INVALID_REQUEST": -32600,
    "UNKNOWN_TYPE": -32601,
    "VALIDATION_ERROR": -32602,
    "SESSION_ERROR": -32602,
}
_SERVER_ERROR = -32000


def mcp_routes(service: Service, catalog: Catalog) -> APIRouter:
    router = APIRouter(tags=["MCP"], responses=REFUSALS)
    example = {"List the tools": {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}}

    @router.post("/mcp", openapi_extra=documented_body({"type": "object"}, example))
    async def mcp(request: Request) -> Response:
        """JSON-RPC. `openenv/session/create` takes a reset's arguments; each action is a tool."""
        answer: Json = {"jsonrpc": "2.0", "id": None}
        try:
            call = await read_object(request)
            method = call.get("method")
            if isinstance(call.get("id"), str | int):
                answer["id"] = call["id"]
            if call.get("jsonrpc") != "2.0" or not isinstance(method, str):
                raise Refusal(400, "INVALID_REQUEST", 'Send "jsonrpc": "2.0" and a "method".')
            if method.startswith("notifications/"):
                return Response(status_code=202)
            params = wire.as_object(call.get("params") or {}, '"params"')
            async with while_connected(request):
                answer["result"] = await _result(service, catalog, method, params)
        except Exception as error:
            refusal = service.refusal(error)
            code = _RPC_CODES.get(refusal.code, _SERVER_ERROR)
            answer["error"] = {"code": code, "message": refusal.message}
            if refusal.status in (413, 429, 507):
                return FastJSON(
                    {**answer, "detail": refusal.message, "code": refusal.code}, refusal.status
                )
        return FastJSON(answer)

    return router


async def _result(service: Service, catalog: Catalog, method: str, params: Json) -> Json:
    match method:
        case "initialize":
            about = descriptions.metadata(catalog)
            return {
                "protocolVersion": _PROTOCOL_VERSION,
                "capabilities": {"tools": {}},
                "serverInfo": {"name": about["name"], "version": about["version"]},
            }
        case "ping":
            return {}
        case "tools/list":
            tools = [
                {
                    "name": each.name,
                    "description": each.description,
                    "inputSchema": each.parameters(),
                }
                for each in await _actions(service, catalog, params.get("session_id"))
            ]
            return {"tools": tools}
        case "tools/call":
            arguments = wire.as_object(params.get("arguments") or {}, '"arguments"')
            action = {**arguments, "action_type": params.get("name")}
            answer = await service.stored.step(catalog, _session_id(params), action)
            step = orjson.loads(answer.json)
            return {
                "content": [{"type": "text", "text": step["observation"]["text"]}],
                "structuredContent": step,
                "isError": answer.invalid,
            }
        case "openenv/session/create":
            setup = catalog.prepare(params)
            session_id, opening = await service.stored.reset(catalog, setup, None, local=False)
            return {"session_id": session_id, **orjson.loads(opening.json)}
        case "openenv/session/close":
            await service.stored.close(_session_id(params))
            return {"session_id": params["session_id"], "closed": True}
    raise Refusal(
        400, "UNKNOWN_TYPE", f"Unknown method {shown(method)}. Valid: {listed(_METHODS)}."
    )


async def _actions(service: Service, catalog: Catalog, session_id: object) -> list[ActionSpec]:
    """Those of every task. Where tasks differ on one, a session gets its own task's."""
    merged = merged_actions(action for task in catalog.tasks for action in task.actions)
    own = {}
    if isinstance(session_id, str):
        with suppress(Refusal):
            state = await service.stored.state(catalog, session_id)
            task = catalog.task(state["task_id"], state["task_version"])
            own = {action.name: action for action in task.actions}
    return [own.get(action.name, action) for action in merged]


def _session_id(params: Json) -> str:
    session_id = params.get("session_id")
    if not isinstance(session_id, str):
        raise Refusal.invalid('"params" needs the "session_id" that openenv/session/create gave.')
    return session_id
