"""Clients that stall or ask for much. The arguments are the server's URL and a test's name."""

import socket
import sys
import time
import unittest
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from xmlrpc.client import Fault, ServerProxy, dumps

URL = sys.argv[1]
ADDRESS = "127.0.0.1", urlsplit(URL).port or 80
MIB = 1 << 20
# Less than the time after which the server closes a stalled client that is in nobody's way.
socket.setdefaulttimeout(25)


def program(body: str) -> str:
    return f"<XMLVM><START/>{body}<QUIT/></XMLVM>"


def repeat(times: int, body: str) -> str:
    return program(
        f"<MOVE target='r0' source='#0'/><LABEL name='a'/>{body}<ADD first='r0' second='#1'/>"
        f"<CMP first='r0' second='#{times}'/><JLT to='a'/>"
    )


ENDLESS = program("<LABEL name='a'/><JMP to='a'/>")
# A result of 6 MB, quickly made and read.
LARGE = repeat(600, f"<SHOW text='{'x' * 9999}'/>")


def call(method: str, *params: Any) -> Any:
    with ServerProxy(URL) as server:
        return getattr(server.xvm, method)(*params)


def head(length: int) -> bytes:
    login = b64encode(f":{urlsplit(URL).password}".encode()).decode()
    lines = "POST /RPC2 HTTP/1.1", f"Authorization: Basic {login}", f"Content-Length: {length}"
    return "\r\n".join([*lines, "", ""]).encode()


def request(method: str, *params: Any) -> bytes:
    body = dumps(params, f"xvm.{method}").encode()
    return head(len(body)) + body


class Load(unittest.TestCase):
    def send(self, data: bytes) -> socket.socket:
        """The connection stays open, and is not read."""
        connection = socket.socket()
        self.addCleanup(connection.close)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        connection.connect(ADDRESS)
        connection.sendall(data)
        return connection

    def answer(self, data: bytes) -> HTTPResponse:
        response = HTTPResponse(self.send(data))
        self.addCleanup(response.close)
        response.begin()
        return response

    def assert_fault(self, part: str, method: str, *params: Any) -> None:
        with self.assertRaises(Fault) as caught:
            call(method, *params)
        self.assertIn(part, caught.exception.faultString)

    def assert_serves(self) -> None:
        """Both a small request and one that needs memory of the server's."""
        for padding in "", " " * 400_000:
            self.assertEqual(call("run", program("<SHOW text='hi'/>" + padding))["lines"], ["hi"])

    def test_an_answer_may_be_larger_than_the_server(self) -> None:
        lines = 9_000_000
        response = self.answer(request("run", repeat(lines, "<SHOW/>")))
        length = sum(map(len, iter(lambda: response.read(MIB), b"")))
        self.assertGreater(length, lines * len("<value><string></string></value>"))
        self.assertEqual(length, int(response.headers["Content-Length"]))

    def test_idle_and_stalled_clients_lock_nobody_out(self) -> None:
        job = call("submit", LARGE)
        for stalled in b"", b"POST /RP", head(100), head(4 * MIB) + b"<", request("result", job):
            for _ in range(300):
                self.send(stalled)
            self.assert_serves()
            self.doCleanups()
        self.assertEqual(len(call("result", job)["lines"]), 600)

    def test_callers_who_wait_lock_nobody_out(self) -> None:
        job = call("submit", ENDLESS)
        for _ in range(300):
            self.send(request("result", job))
        self.assert_serves()
        self.assert_fault("128 calls", "result", job)
        self.assertTrue(call("cancel", job))

    def test_results_that_are_not_read_give_way(self) -> None:
        for _ in range(60):
            self.assertEqual(self.answer(request("run", LARGE)).status, 200)
        self.assert_serves()

    def test_queued_jobs_wait_for_room_for_their_results(self) -> None:
        blockers = [call("submit", ENDLESS) for _ in range(4)]
        jobs = [call("submit", LARGE) for _ in range(60)]
        for blocker in blockers:
            call("cancel", blocker)
        while call("status", jobs[7])["state"] != "succeeded":
            time.sleep(0.01)
        self.assert_serves()
        self.assertEqual(call("status", jobs[-1])["state"], "queued")
        for job in jobs[-1:] + jobs[:-1]:
            self.assertEqual(len(call("result", job)["lines"]), 600)

    def test_large_requests_take_turns(self) -> None:
        def refusal(value: bytes) -> bytes:
            start = b"<methodCall><methodName>xvm.run</methodName><params><param><value><array><data>"
            end = b"</data></array></value></param></params></methodCall>"
            body = start + value * (7 * MIB // len(value)) + end
            return self.answer(head(len(body)) + body).read()

        socket.setdefaulttimeout(300)
        values = b"<value/>", b"<value>1</value>", b"<value><array><data/></array></value>", b"x"
        with ThreadPoolExecutor(48) as pool:
            for answer in pool.map(refusal, values + (b"x",) * 44):
                self.assertIn(b"wrong parameters", answer)
        self.assert_fault("10000 parameters", "run", "", {str(n): 0 for n in range(10_000)})

    def test_programs_are_held_to_the_memory_for_them(self) -> None:
        entity = f"<!DOCTYPE XMLVM [<!ENTITY e '{'r0,' * 30}'>]>"
        self.assert_fault("too large for this server", "run", program("<QUIT/>" * 100_000))
        expands = entity + program(f"<SHOW from='{'&e;' * 100_000}r0'/>")
        self.assert_fault("past 524288 bytes", "run", expands)
        self.assert_fault("too large for this server", "run", Path(sys.argv[3]).read_bytes())
        self.assert_fault(" more bytes", "run", program("<NOPE/>" * 1000))

        waits = program("<LABEL name='a'/><JMP to='a'/>" + "<QUIT/>" * 70_000)
        with self.assertRaises(Fault) as caught:
            for _ in range(68):
                call("submit", waits)
        self.assertIn("programs fill its memory", caught.exception.faultString)


unittest.main(argv=[sys.argv[0], f"Load.test_{sys.argv[2]}"])
