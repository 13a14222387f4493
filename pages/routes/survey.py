"""The routes that the survey component posts to."""

import logging
from collections.abc import Awaitable, Callable

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from workflows import survey
from workflows.errors import USER_ERRORS

MAX_BODY_BYTES = 4_000_000


def _endpoint(work: Callable[[survey.Visit], object]) -> Callable[[Request], Awaitable[Response]]:
    async def handle(request: Request) -> Response:
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    return JSONResponse({"error": f"The request is larger than {MAX_BODY_BYTES:,} bytes."}, 413)
            reply = await run_in_threadpool(work, survey.Visit.model_validate_json(body))
        except ClientDisconnect:
            return Response(status_code=400)
        except ValidationError as error:
            problem = error.errors()[0]
            return JSONResponse({"error": f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"}, 422)
        except USER_ERRORS as error:
            # The browser keeps the answers and tries again. The cause names a path, so only the researcher reads it.
            logging.getLogger("translab").error("A participant's request failed: %s", error)
            return JSONResponse({"error": "The answers cannot be stored just now."}, 503)
        return JSONResponse(reply or {}, headers={"Cache-Control": "no-store"})

    return handle


routes = [
    Route("/api/survey", _endpoint(survey.exchange), methods=["POST"]),
    Route("/api/survey/withdraw", _endpoint(survey.withdraw), methods=["POST"]),
]
