"""Times calls to `xvm serve` against empty calls to Python's own XML-RPC server, in turns.

    python3 benches/calls.py target/release/xvm
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from xmlrpc.client import ServerProxy

PEER = """
from xmlrpc.server import SimpleXMLRPCServer
server = SimpleXMLRPCServer(("127.0.0.1", 0), logRequests=False)
server.register_function(lambda: 0, "empty")
server.register_function(lambda program, inputs: inputs, "echo")
print(f"http://127.0.0.1:{server.server_address[1]}/RPC2", flush=True)
server.serve_forever()
"""
ECHO = """<XMLVM><START/><INPUT name="x" type="double" at="#m0" count="r0"/>
    <OUTPUT name="x" from="#m0[r0]"/><QUIT/></XMLVM>"""


def start(command: list[str]) -> tuple[subprocess.Popen[str], ServerProxy]:
    """Starts a server that prints its URL."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    line = next(line for line in process.stdout or [] if "/RPC2" in line)
    return process, ServerProxy(line.split()[-1])


def seconds(call: Callable[[], object], times: int) -> float:
    began = time.perf_counter()
    for _ in range(times):
        call()
    return (time.perf_counter() - began) / times


def main() -> None:
    ours, xvm = start([sys.argv[1], "serve", "--listen", "127.0.0.1:0"])
    theirs, peer = start([sys.executable, "-c", PEER])
    try:
        for count, times in (1, 500), (1000, 20), (100_000, 1):
            inputs = {"x": [number / 7 for number in range(count)]}
            run = partial(xvm.xvm.run, ECHO, inputs)
            other = partial(peer.empty) if count == 1 else partial(peer.echo, ECHO, inputs)
            rounds = [(seconds(run, times), seconds(other, times)) for _ in range(5)]
            mine, rival = (min(column) * 1e3 for column in zip(*rounds))
            what = "an empty call; target under 2" if count == 1 else "its echo"
            print(f"{count:>7} values: {mine:8.3f} ms, {mine / rival:.2f} times {what}")
    finally:
        ours.terminate()
        theirs.terminate()


main()
