"""The playground: one page, which loads nothing and talks only to its own server."""

import hashlib
from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template

from starlette.responses import HTMLResponse


def playground() -> HTMLResponse:
    page, style, script, sample = (
        files(__package__).joinpath(name).read_text("utf-8")
        for name in ("page.html", "page.css", "page.js", "sample.txt")
    )
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    content = Template(page).substitute(style=style, script=script, sample=escape(sample))
    return HTMLResponse(content, headers={"content-security-policy": policy})
