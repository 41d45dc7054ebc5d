"""The server's own answers."""

import json
from http import HTTPStatus

from starlette.responses import Response

from submax.errors import SubmaxError


def json_bytes(data: object) -> bytes:
    """UTF-8, in which a lone surrogate stays the escape that it came as."""
    return json.dumps(data, ensure_ascii=False).encode("utf-8", "backslashreplace")


def json_reply(data: object, status: int = HTTPStatus.OK) -> Response:
    return Response(json_bytes(data), status, media_type="application/json")


class Refusal(SubmaxError):
    """A request that is not served. `reason` is its label in the metrics, and its `type` in the reply."""

    def __init__(self, status: HTTPStatus, reason: str, message: str) -> None:
        super().__init__(message)
        self.status, self.reason = status, reason

    def reply(self) -> Response:
        """The error in a shape that the providers' clients read. Bedrock's looks for `message` at the top."""
        error = {"type": self.reason, "message": f"submax: {self}"}
        response = json_reply({"type": "error", "error": error, "message": error["message"]}, self.status)
        if self.status == HTTPStatus.SERVICE_UNAVAILABLE:
            response.headers["retry-after"] = "1"
        return response
