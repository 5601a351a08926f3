"""The commands `xvm` and `xvmc`."""

import signal
import sys

from xvm import _native


def _run(name: str) -> int:
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(name == "xvmc", [name, *sys.argv[1:]])


def xvm() -> int:
    return _run("xvm")


def xvmc() -> int:
    return _run("xvmc")
