"""The one place that reaches inside Ray, for two things that it has no switch for.

Even with usage statistics off, Ray's API server asks the clouds' metadata services where it is running.
Nothing here needs that server, so it is not started. And the variable that keeps Ray on loopback is read
only when Ray is imported. So the `ray` extra admits only the versions that these names were tested with.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ray._private import node, ray_constants

_VARIABLES = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # despite its name, it holds on every system
}


@contextmanager
def private_ray() -> Iterator[None]:
    """A Ray that starts in this block stays on loopback, and reports to nobody.

    If a name has gone from Ray, this raises, and so no Ray starts without it.
    """
    replacements = [
        (ray_constants, "ENABLE_RAY_CLUSTER", False),
        (node.Node, "start_api_server", lambda *_, **__: None),
    ]
    with ExitStack() as undo:
        for owner, name, replacement in replacements:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        undo.callback(
            os.environ.update, {name: os.environ[name] for name in _VARIABLES if name in os.environ}
        )
        for name, value in _VARIABLES.items():
            os.environ[name] = value
            undo.callback(os.environ.pop, name)
        yield
