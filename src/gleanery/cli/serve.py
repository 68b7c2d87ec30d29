"""gleanery serve"""

from typing import Annotated

import typer

from gleanery.cli import options
from gleanery.errors import SettingsError, missing_extra

MIN_TOKEN = 16  # characters


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8765,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs GLEANERY_TOKEN.")] = "127.0.0.1",
    hosts: Annotated[
        list[str] | None, typer.Option("--allow-host", metavar="NAME", help="A further name of this server.")
    ] = None,
    origins: Annotated[
        list[str] | None, typer.Option("--allow-origin", metavar="URL", help="A site whose pages may call it.")
    ] = None,
    engine: options.EngineOption = None,
    index: options.IndexOption = None,
    model: options.ModelOption = None,
    offline: options.OfflineOption = False,
    allow_private: options.AllowPrivateOption = False,
    max_requests: options.MaxRequestsOption = None,
) -> None:
    """Offer every task in a web app and over HTTP, and each named thesaurus to OpenRefine."""
    import re
    import socket

    from gleanery import settings
    from gleanery.parallel import one_blas_thread
    from gleanery.progress import log
    from gleanery.search import Searcher

    try:
        import uvicorn

        from gleanery.server import Access, Workbench, create_app
        from gleanery.server.guard import is_loopback
    except ImportError:
        raise SettingsError(f"serve {missing_extra('server')}") from None

    token, allowed = settings.setting("token"), tuple(origin.rstrip("/").lower() for origin in origins or ())
    if len(token or "") < MIN_TOKEN and (token or hosts or not is_loopback(host)):
        raise SettingsError(
            f"to serve beyond this machine, set GLEANERY_TOKEN to a secret of {MIN_TOKEN} characters or more"
        )
    if wrong := [origin for origin in allowed if not re.fullmatch(r"https?://[^/*\s]+", origin)]:
        raise SettingsError(f"'{wrong[0]}' is no origin, such as https://refine.example.org")
    searcher = Searcher(engine, index=index, offline=offline, max_requests=max_requests)
    workbench = Workbench(searcher, model=model, offline=offline, allow_private=allow_private)
    app = create_app(workbench, Access(token, (host, *(hosts or ())), allowed))
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SettingsError(f"cannot listen on {host}, port {port}: {error.strerror or error}") from None
    listener.setsockopt(
        socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
    )  # or a small reply waits 40 ms for an acknowledgement
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    log.info(f"Serving on {address}. OpenAPI: {address}/openapi.json. OpenRefine: {address}/reconcile/NAME")
    with one_blas_thread():
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)).run([listener])
