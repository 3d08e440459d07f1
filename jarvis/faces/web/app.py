"""The routes, the page's files and the guard, put together."""

from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from jarvis.core.errors import JarvisError, NotRunning, explain
from jarvis.core.home import Home
from jarvis.faces.web import alarms, alerts, assets, history, lists, messages, playing, sync, talk
from jarvis.faces.web.guard import Guard
from jarvis.faces.web.shapes import Refusal
from jarvis.memory.versions import StaleEdit
from jarvis.settings.web import Web


def build(home: Home, settings: Web) -> FastAPI:
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(title="Jarvis", version=version("jarvis-assistant"), docs_url=None, redoc_url=None)
    app.state.home, app.state.waiting = home, messages.Waiting()
    api = APIRouter(
        prefix="/api",
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # For OpenAPI's sake. The guard does the checking.
        responses={"default": {"model": Refusal, "description": "The cause and the fix, in one sentence."}},
    )
    for routes in (talk, messages, history, lists, sync, alarms, alerts, playing):
        api.include_router(routes.router)
    app.include_router(api)
    app.include_router(assets.router)
    app.mount("/page", StaticFiles(directory=assets.PAGE))
    for kind in (JarvisError, OSError, RequestValidationError, ClientDisconnect, 400):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, home=home, settings=settings)
    return app


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    limit = None
    match error:
        case RequestValidationError():
            status, detail = 422, _complaint(error)
            if (problem := error.errors()[0])["type"] == "string_too_long":
                limit = problem["ctx"]["max_length"]
        case HTTPException():  # FastAPI's own 400, for JSON that breaks the parser.
            status, detail = 400, "The body is not valid JSON: send UTF-8, without deep nesting or endless numbers."
        case StaleEdit():
            status, detail = 409, str(error)
        case NotRunning():
            status, detail = 503, str(error)
        case OSError():
            status, detail = 500, explain(error)
        case _:
            status, detail = 400, str(error)
    refusal = Refusal(detail=detail.encode(errors="replace").decode(), limit=limit)
    return JSONResponse(refusal.model_dump(exclude_none=True), status)


def _complaint(error: RequestValidationError) -> str:
    problem = error.errors()[0]
    place, *path = problem["loc"]
    if problem["type"] == "json_invalid":
        return f"The body is not valid JSON ({problem['ctx']['error']}, at character {path[0]}): correct it."
    if not path:
        return "The body should be a JSON object: send one, with `Content-Type: application/json`."
    field = ".".join(map(str, path))[:100]
    return f"The {place}'s `{field}` is wrong: {problem['msg'][0].lower()}{problem['msg'][1:]}."
