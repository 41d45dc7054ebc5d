"""The OpenAPI description, made from the models that check the requests."""

from typing import Any

from pydantic import TypeAdapter

from submax import __version__
from submax.server.guard import TOKEN_HEADER
from submax.server.schema import AnyRequest, ContextReply, MessagesReply

_REFUSALS = {
    "400": "The request cannot be used as given.",
    "401": "The access token is missing or wrong.",
    "403": "The Host or Origin is not allowed.",
    "413": "The body is too large.",
    "503": "Too many requests are waiting.",
}
_TEXT = {"type": "string"}
_ERROR = {
    "type": "object",
    "properties": {"error": {"type": "object", "properties": {"type": _TEXT, "message": _TEXT}}},
}


def description() -> dict[str, Any]:
    schemas: dict[str, Any] = {"Error": _ERROR}

    def body(union: Any) -> dict[str, Any]:
        schema = TypeAdapter(union).json_schema(ref_template="#/components/schemas/{model}")
        schemas.update(schema.pop("$defs"))
        return _json(schema)

    error = _json({"$ref": "#/components/schemas/Error"})
    compress = {
        "operationId": "compress",
        "summary": "Compress a text, documents or a chat",
        "requestBody": {"required": True, **body(AnyRequest)},
        "responses": {
            "200": {"description": "The result.", **body(ContextReply | MessagesReply)},
            **{status: {"description": meaning, **error} for status, meaning in _REFUSALS.items()},
        },
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "submax", "version": __version__},
        "paths": {
            "/v1/compress": {"post": compress},
            "/health": _get("health", "The server is ready."),
            "/metrics": _get("metrics", "Metrics, in Prometheus's text format."),
        },
        "security": [{}, {"token": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "apiKey", "in": "header", "name": TOKEN_HEADER}},
        },
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def _get(name: str, meaning: str) -> dict[str, Any]:
    return {"get": {"operationId": name, "responses": {"200": {"description": meaning}}}}
