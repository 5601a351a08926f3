"""A real IPython kernel."""

import pytest
from jupyter_client.manager import start_new_kernel


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def execute(kernel, cell, on_text=lambda stream, text: None):
    """Gives what the cell printed, and its reply."""
    printed = []

    def note(message):
        if message["msg_type"] == "stream":
            printed.append(message["content"]["text"] * (message["content"]["name"] == "stdout"))
            on_text(message["content"]["name"], message["content"]["text"])

    reply = kernel[1].execute_interactive(cell, output_hook=note, timeout=300)["content"]
    return "".join(printed), reply


def test_cells_can_be_run_again_and_their_functions_sent_to_other_processes(kernel):
    execute(kernel, "import numpy as np, xvm, joblib\n%time k = 1\ndef helper(x):\n    return np.sqrt(x)")
    assert execute(kernel, "@xvm.jit\ndef f(x):\n    return helper(x) + k\nprint(f(4.0))")[0] == "3.0\n"
    execute(kernel, "helper = lambda x: 1 // int(x)")
    assert execute(kernel, "print(joblib.Parallel(2)(joblib.delayed(f)(x) for x in (1.0, 2.0)))")[0] == "[2, 1]\n"
    reply = execute(kernel, "f(0.0)")[1]
    assert reply["ename"] == "ZeroDivisionError" and "lambda" in reply["traceback"][-2]


@pytest.mark.parametrize("settings", ["", "checkpoint=tempfile.mkdtemp(dir=folder)"])
def test_lines_and_progress_show_while_a_call_runs_and_it_can_be_interrupted(kernel, settings, tmp_path):
    def interrupt_at_the_bar(stream, text):
        if stream == "stderr" and "25%" in text:
            kernel[0].interrupt_kernel()

    cell = f"""import tempfile, xvm
folder = {str(tmp_path)!r}
@xvm.jit
def spin():
    print("started")
    xvm.progress(1, 4)
    while True:
        pass
with xvm.options({settings}):
    spin()"""
    printed, reply = execute(kernel, cell, interrupt_at_the_bar)
    assert (printed, reply["ename"]) == ("started\n", "KeyboardInterrupt")
    assert execute(kernel, "print(xvm.jit(lambda: 1)())")[0] == "1\n"
