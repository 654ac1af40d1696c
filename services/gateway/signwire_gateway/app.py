"""Puts the routes, the page and the checks together as one ASGI application."""

import logging
from importlib.metadata import version
from pathlib import Path
from typing import Any

from litestar import Litestar, Request, Response, Router, get
from litestar.config.cors import CORSConfig
from litestar.di import Provide
from litestar.exceptions import HTTPException, ValidationException
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.static_files import create_static_files_router

from signwire.errors import SignwireError
from signwire.store import StoreError
from signwire_gateway import api, teaching_api
from signwire_gateway.context import Context, check_token
from signwire_gateway.hub import UnansweredError
from signwire_gateway.limits import BODY_BYTES, BusyError
from signwire_gateway.listening import allowed_origins
from signwire_gateway.shield import Shield
from signwire_gateway.stream import stream

_PAGE = Path(__file__).with_name("page")
_STATUSES: dict[type[Exception], int] = {BusyError: 429, StoreError: 503, UnansweredError: 503}

_log = logging.getLogger(__name__)


@get(["/", "/captions"], media_type="text/html", include_in_schema=False)
async def page(request: Request[Any, Any, Any]) -> bytes:
    return (_PAGE / f"{request.url.path.strip('/') or 'index'}.html").read_bytes()


def make_app(context: Context) -> Shield:
    origins = allowed_origins(context.settings)
    router = Router(
        "/api",
        route_handlers=[*api.ROUTES, *teaching_api.ROUTES, stream],
        guards=[check_token],
        dependencies={"context": Provide(lambda: context, sync_to_thread=False)},
    )
    app = Litestar(
        [router, page, create_static_files_router("/page", [_PAGE])],
        cors_config=CORSConfig(allow_origins=origins) if origins else None,
        exception_handlers={Exception: _refusal, HTTPException: _refusal},
        logging_config=None,
        request_max_body_size=BODY_BYTES,
        openapi_config=OpenAPIConfig(
            title="Signwire",
            version=version("signwire"),
            path="/api",
            render_plugins=[JsonRenderPlugin()],
            use_handler_docstrings=True,
            components=Components(
                security_schemes={"token": SecurityScheme("http", scheme="bearer")}
            ),
            security=[{"token": []}, {}],
        ),
    )
    app.state.context = context
    return Shield(app, origins, any_host=context.settings.token is not None)


def _refusal(_: Request[Any, Any, Any], error: Exception) -> Response[dict[str, object]]:
    match error:
        case SignwireError():
            status, detail = _STATUSES.get(type(error), 400), str(error)
        case ValidationException(extra=list(faults)):
            status, detail = 400, ". ".join(f"{x.get('key')}: {x['message']}" for x in faults)
        case RecursionError():
            status, detail = 400, "The JSON is nested too deeply"
        case HTTPException(status_code=413):
            status, detail = 413, f"The request is over the limit of {BODY_BYTES} bytes"
        case HTTPException():
            status, detail = error.status_code, error.detail
        case _:
            _log.error("The gateway failed to answer a request", exc_info=error)
            status, detail = 500, "Signwire has a fault. Its log says more"
    return Response({"status_code": status, "detail": detail}, status_code=status)
