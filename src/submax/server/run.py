"""From settings to a running server."""

import socket
import sys

import uvicorn

from submax.compressor import Compressor
from submax.errors import InputError
from submax.server.app import create_app
from submax.server.settings import Settings

_IDLE_SECONDS = 75
"""Longer than clients and load balancers keep an idle connection, so they never write to a closed one."""
_GRACE_SECONDS = 30


def serve(compressor: Compressor, settings: Settings) -> None:
    """Serve until interrupted. The first request is answered only once the models have loaded."""
    server = web_server(compressor, settings)
    with listen(settings) as listener:
        compressor.warm_up()  # compiling holds the GIL, so in a request it would slow every open stream
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"{'https' if settings.tls_cert else 'http'}://{host}:{listener.getsockname()[1]}"
        print(f"submax: serving at {url} (open it for the playground)", file=sys.stderr, flush=True)
        if settings.upstream:
            role = "shadow proxy" if settings.shadow else "proxy"
            advice = f"set base_url to {url}/v1 (OpenAI) or {url} (others)"
            print(f"submax: {role} for {settings.upstream}: {advice}", file=sys.stderr, flush=True)
        server.run([listener])


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen ({error.strerror}): choose another --host or --port") from error
    # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def web_server(compressor: Compressor, settings: Settings) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(compressor, settings),
        lifespan="on",
        http="h11",  # httptools, where installed, reads odd request lines differently and saves little
        ws="none",
        log_level="warning",
        access_log=False,  # some providers take their key in the URL
        proxy_headers=False,
        server_header=False,  # the upstream's own pass through
        date_header=False,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
    )
    try:
        config.load()
    except OSError as error:
        raise InputError(f"cannot use --tls-cert and --tls-key ({error.strerror}): give PEM files") from error
    return uvicorn.Server(config)
