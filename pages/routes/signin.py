"""The researcher's session cookie."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from workflows import access


def sign_in(request: Request) -> Response:
    session = access.sign_in(request.query_params.get("token", ""))
    response = RedirectResponse("/" if session else "/?link=spent", 303)
    if session:
        secure = request.url.scheme == "https" or access.base_url() == f"https://{request.url.netloc}"
        response.set_cookie(
            access.cookie_name(), session, max_age=access.SESSION_SECONDS, httponly=True, samesite="lax", secure=secure
        )
    return response


routes = [Route("/signin", sign_in)]
