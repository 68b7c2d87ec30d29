"""The routes behind their guard, and how errors become answers."""

from dataclasses import dataclass

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from gleanery import __version__
from gleanery.errors import GleaneryError, ModelError
from gleanery.server import adverts, api, pages, reconcile, review
from gleanery.server.guard import LOOPBACK_ORIGIN, Access, Guard
from gleanery.server.workbench import Workbench
from gleanery.text.words import tidy

_REFUSALS = {
    400: "The request cannot be used",
    401: "The token is missing or wrong",
    403: "The origin is not allowed",
    404: "No thesaurus, concept or advert has this name",
    413: "The body or the batch is too large",
    422: "A field is missing, or outside its limits",
    429: "Too many requests are waiting",
    503: "A model cannot be had",
}


@dataclass
class Problem:
    detail: str


@dataclass
class Health:
    status: str
    version: str


def create_app(workbench: Workbench | None = None, access: Access | None = None) -> FastAPI:
    """An ASGI application. Without a token in `access`, serve it on loopback only."""
    access = access or Access()
    responses = {status: {"model": Problem, "description": text} for status, text in _REFUSALS.items()}
    # The interactive documentation would load its scripts from other sites.
    app = FastAPI(
        title="Gleanery", version=__version__, docs_url=None, redoc_url=None, responses=dict(responses.items())
    )
    app.state.workbench = workbench or Workbench()
    for part in (api, review, adverts, reconcile, pages):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(packages=[("gleanery.server", "static")]))

    @app.get("/health")
    async def health() -> Health:
        return Health("ok", __version__)

    @app.exception_handler(GleaneryError)
    async def refuse(_: Request, error: GleaneryError) -> JSONResponse:
        return JSONResponse({"detail": tidy(str(error))}, 503 if isinstance(error, ModelError) else 400)

    @app.exception_handler(RequestValidationError)
    async def name_field(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]  # without the input, which may be huge
        return JSONResponse({"detail": tidy(f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}")}, 422)

    app.add_middleware(Guard, access=access)
    # Outermost, because a browser's preflight carries no token.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=access.origins,
        allow_origin_regex=LOOPBACK_ORIGIN,
        allow_methods=("GET", "POST", "PUT", "DELETE"),
        allow_headers=("Authorization", "Content-Type"),
    )
    return app
