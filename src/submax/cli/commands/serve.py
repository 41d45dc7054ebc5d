"""Serve an HTTP API and a playground and, with --upstream, a proxy that compresses chats."""

import argparse
import os

from submax.cli.chat_flags import add_chat_flags, policy_from
from submax.cli.flags import add_compressor_flags, compressor_from
from submax.errors import needs_extra
from submax.server.settings import MEGABYTE, TOKEN_VARIABLE, Settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_compressor_flags(parser)
    _add_proxy_flags(parser)
    add_chat_flags(parser)
    _add_access_flags(parser)
    _add_limit_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = Settings(
        host=arguments.host,
        port=arguments.port,
        token=os.environ.get(TOKEN_VARIABLE) or None,
        tls_cert=arguments.tls_cert,
        tls_key=arguments.tls_key,
        allowed_hosts=tuple(arguments.allow_host),
        allowed_origins=tuple(origin.removesuffix("/") for origin in arguments.allow_origin),
        upstream=arguments.upstream,
        shadow=arguments.shadow,
        drop_thinking=arguments.drop_thinking,
        policy=policy_from(arguments),
        most_body_bytes=arguments.max_body_mb * MEGABYTE,
        most_pending=arguments.max_pending,
        cache_bytes=arguments.cache_mb * MEGABYTE,
    )
    with needs_extra("serve"):
        from submax.server.run import serve
    serve(compressor_from(arguments), settings)
    return 0


def _add_proxy_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("proxy").add_argument
    add("--upstream", metavar="URL", help="the provider to pass requests to, such as https://api.openai.com")
    add("--shadow", action="store_true", help="pass requests on unchanged, and report what would be saved")
    add(
        "--drop-thinking",
        action="store_true",
        help="ask Anthropic to drop signed thinking whose history has changed, so that --window can cut it",
    )


def _add_access_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("access").add_argument
    add(
        "--host",
        type=str.lower,
        default=Settings.host,
        help=f"the address (default: %(default)s); any but loopback needs ${TOKEN_VARIABLE}",
    )
    add("--port", type=int, default=Settings.port, help="0 picks a free one (default: %(default)s)")
    add("--tls-cert", metavar="FILE", help="serve HTTPS with this certificate, in PEM")
    add("--tls-key", metavar="FILE", help="its private key, if that is in a file of its own")
    for flag, name, meaning in (
        ("--allow-host", "NAME", "a name by which clients reach this server"),
        ("--allow-origin", "URL", "a site whose pages may call this server"),
    ):
        add(flag, action="append", type=str.lower, default=[], metavar=name, help=meaning)


def _add_limit_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("limits").add_argument
    for flag, default, meaning in (
        ("--max-body-mb", Settings.most_body_bytes // MEGABYTE, "a larger body gets 413"),
        ("--max-pending", Settings.most_pending, "with this many waiting for compression, the next gets 503"),
        ("--cache-mb", Settings.cache_bytes // MEGABYTE, "memory for blocks that were compressed before"),
    ):
        add(flag, type=int, default=default, metavar="N", help=f"{meaning} (default: %(default)s)")
