"""Calls a running `xvm serve`. Its arguments are the server's URL and a compiled `DOUBLER`."""

import http.client
import math
import socket
import sys
import unittest
from pathlib import Path
from urllib.parse import urlsplit
from xmlrpc.client import Fault, ProtocolError, ServerProxy, dumps

URL, BYTECODE = sys.argv[1], Path(sys.argv[2]).read_bytes()
DOUBLER = Path(__file__).with_name("doubler.xml").read_text()
ENDLESS = "<XMLVM><START/><LABEL name='a'/><JMP to='a'/></XMLVM>"


def program(body):
    return f"\n<XMLVM><START/>\n{body}<QUIT/></XMLVM>"


class Calls(unittest.TestCase):
    def setUp(self):
        self.server = ServerProxy(URL)
        self.addCleanup(self.server("close"))

    def assert_fault(self, code, parts, method, *params):
        with self.assertRaises(Fault) as caught:
            method(*params)
        self.assertEqual(caught.exception.faultCode, code, caught.exception)
        for part in parts:
            self.assertIn(part, caught.exception.faultString)

    def test_xml_and_bytecode_take_numbers_and_arrays(self):
        for form in DOUBLER, BYTECODE:
            for table, doubled in ([1, 2.5], [2, 5]), ([[1, 2], [3, 4]], [[2, 4], [6, 8]]):
                self.assertEqual(
                    self.server.xvm.run(form, {"table": table, "shift": 40}),
                    {"lines": ["<é> & ]]>"], "outputs": {"doubled": doubled, "big": [2**40]}},
                )

    def test_doubles_keep_every_bit(self):
        table = [0.1, -0.0, 5e-324, 1e307, math.inf, math.nan]
        doubled = self.server.xvm.run(DOUBLER, {"table": table})["outputs"]["doubled"]
        self.assertEqual(repr(doubled), repr([2 * number for number in table]))

    def test_the_seed_is_the_third_parameter(self):
        draw = program("<RANDOM to='r0'/><SHOW register='r0'/>")
        lines = [self.server.xvm.run(draw, {}, seed)["lines"] for seed in (0, 1)]
        self.assertNotEqual(*lines)
        self.assertEqual(self.server.xvm.run(draw)["lines"], lines[0])

    def test_an_int_may_be_a_whole_double_or_a_string_of_digits(self) -> None:
        run = self.server.xvm.run
        echo = program(
            "<INPUT name='n' type='int' to='r0'/><INPUT name='a' type='int' at='#m0' count='r1'/>"
            "<OUTPUT name='x' from='r0, #m0[r1]'/>"
        )
        for sent in 4e9, "4000000000", "-9223372036854775808", 1.0 - 2**53:
            for array in [sent, 1], [[sent], [1]]:
                echoed = run(echo, {"n": sent, "a": array})["outputs"]["x"]
                self.assertEqual(repr(echoed), repr([int(sent), int(sent), 1]))
        draw = program("<RANDOM to='r0'/><SHOW register='r0'/>")
        for same in (4e9, "4000000000"), (7, "7", 7.0), (-1, "-1", str(2**64 - 1)):
            self.assertEqual(len({run(draw, {}, seed)["lines"][0] for seed in same}), 1)
        refused: list[tuple[float | str, str]] = [
            (2.5, "not an int"),
            (math.inf, "not an int"),
            (math.nan, "not an int"),
            (float(2**53 + 1), "rounded"),
            (str(2**64), "does not fit"),
        ]
        for sent, why in refused:
            self.assert_fault(2, ["`n`", why], run, echo, {"n": sent, "a": [1]})
            self.assert_fault(2, ["`a`", why], run, echo, {"n": 1, "a": [1, sent]})
            self.assert_fault(2, ["the seed", why], run, draw, {}, sent)

    def test_a_request_is_read_in_the_encoding_that_it_declares(self) -> None:
        shows = program("<SHOW text='é € 日本'/>")
        for encoding in "latin-1", "iso-8859-1", "windows-1252", "utf-16", "shift_jis", "us-ascii":
            with ServerProxy(URL, encoding=encoding) as server:
                self.assertEqual(server.xvm.run(shows), {"lines": ["é € 日本"], "outputs": {}})
        with ServerProxy(URL, encoding="cp437") as server:
            self.assert_fault(-32700, ["unknown encoding `cp437`"], server.xvm.run, shows)

    def test_faults_carry_the_kind_and_the_place(self):
        run = self.server.xvm.run
        divide = program("<DIV result='r0' first='#1' second='#0'/>")
        self.assert_fault(1, ["error[division]", "program.xml:3:1"], run, divide)
        self.assert_fault(2, ["error[compile]", "program.xml:3:"], run, program("<NOPE/>"))
        self.assert_fault(2, ["error[compile]"], run, BYTECODE[:-1])
        self.assert_fault(2, ["error[input]", "`table`"], run, DOUBLER)
        self.assert_fault(2, ["row 2"], run, DOUBLER, {"table": [[1, 2], [3]]})
        self.assert_fault(2, ["neither"], run, DOUBLER, {"table": __file__})
        self.assert_fault(-32602, ["xvm.run("], run, 7)
        self.assert_fault(-32601, ["`xvm.walk`"], self.server.xvm.walk)

    def test_xml_can_name_no_file(self):
        for name in Path(__file__).with_name("doubler.xml"), "http://127.0.0.1:9/a.xml":
            naming = program(f"<CALL file='{name}'/>")
            self.assert_fault(2, ["can name no file"], self.server.xvm.run, naming)

    def test_requests_and_memory_are_capped(self):
        greedy = program("<RANDOM to='m0-m99999999'/>")
        talkative = program("<LABEL name='a'/><SHOW from='m0-m9999'/><JMP to='a'/>")
        for body in greedy, talkative:
            self.assert_fault(1, ["error[limit]", "8.0 MiB"], self.server.xvm.run, body)
        room = 2**20 - len(dumps((program(""),), "xvm.run"))
        self.assertEqual(self.server.xvm.run(program(" " * room))["lines"], [])
        for excess in 1, 3_000_000:
            with self.assertRaises(ProtocolError) as caught:
                self.server.xvm.run(program(" " * (room + excess)))
            self.assertEqual(caught.exception.errcode, 413)

    def test_values_may_nest_eight_deep(self):
        nested: list = []
        for depth in range(2, 100):
            nested = [nested]
            code, part = (-32602, "xvm.run(") if depth <= 8 else (-32700, "nest")
            self.assert_fault(code, [part], self.server.xvm.run, nested)

    def test_64_jobs_may_wait(self):
        jobs = [self.server.xvm.submit(ENDLESS) for _ in range(1 + 64)]
        self.assert_fault(1, ["error[limit]", "64 jobs"], self.server.xvm.submit, ENDLESS)
        for job in reversed(jobs):
            self.server.xvm.cancel(job)
            self.assert_fault(130, [], self.server.xvm.result, job)

    def test_an_idle_connection_makes_way_for_the_258th(self) -> None:
        address = "127.0.0.1", urlsplit(URL).port or 80
        connections = [socket.create_connection(address, timeout=20) for _ in range(258)]
        # With every place taken, the first is not kept for another call.
        for connection, is_closed in (connections[-1], True), (connections[1], False):
            connection.sendall(b"GET / HTTP/1.1\r\n\r\n")
            answer = connection.recv(1000)
            self.assertIn(b"401", answer)
            self.assertEqual(b"connection: close" in answer, is_closed)
            if is_closed:
                self.assertEqual(connection.recv(100), b"")
        self.assertEqual(connections[0].recv(100), b"")
        for connection in connections:
            connection.close()

    def test_jobs_wait_their_turn_and_can_be_cancelled(self):
        xvm = self.server.xvm
        first, second = xvm.submit(ENDLESS), xvm.submit(DOUBLER, {"table": [4]})
        self.assertEqual([xvm.status(job)["state"] for job in (first, second)], ["running", "queued"])
        self.assertTrue(xvm.cancel(first))
        self.assertEqual(xvm.result(second)["outputs"]["doubled"], [8])
        self.assertEqual(
            [xvm.status(job)["state"] for job in (first, second)], ["cancelled", "succeeded"]
        )
        self.assertFalse(xvm.cancel(second))
        self.assert_fault(130, ["error[interrupted]"], xvm.result, first)
        self.assert_fault(2, ["no such job"], xvm.status, "nothing")

    def test_every_method_is_described(self):
        system = self.server.system
        self.assertIn("xvm.submit", system.listMethods())
        for name in system.listMethods():
            self.assertTrue(system.methodHelp(name).startswith(name))
            self.assertTrue(system.methodSignature(name)[0])

    def test_the_token_is_always_wanted(self):
        url = urlsplit(URL)
        for user in "", f"xvm:{url.password}x@", "xvm:@", f"{url.password}:@":
            with self.assertRaises(ProtocolError) as caught:
                ServerProxy(f"http://{user}127.0.0.1:{url.port}/RPC2").system.listMethods()
            self.assertEqual(caught.exception.errcode, 401)
        connection = http.client.HTTPConnection("127.0.0.1", url.port)
        connection.request("GET", "/")
        self.assertEqual(connection.getresponse().status, 401)
        connection.close()


unittest.main(argv=sys.argv[:1])
