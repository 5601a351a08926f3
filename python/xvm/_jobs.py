"""Runs work that has copies of its inputs: beside the caller, with checkpoints, or on a cluster."""

import contextvars
import functools
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any, TypeVar

from xvm._native import Cluster, Control, Options, Work
from xvm._options import present

_T = TypeVar("_T")


@functools.cache
def _connect(file: str, changed: int, process: int) -> Cluster:
    return Cluster(file)


def _cluster_of(options: Options) -> Cluster | None:
    file = options.values.get("cluster")
    # A connection does not survive a fork.
    return None if file is None else _connect(file, os.stat(file).st_mtime_ns, os.getpid())


class Run:
    """Work that has been given its checkpoint folder, and has been sent to its cluster."""

    def __init__(self, work: Work, options: Options, control: Control, id: str | None = None) -> None:
        from xvm._checkpoints import claim

        self.work, self.id = work, id
        self._options, self._control, self._cluster = options, control, _cluster_of(options)
        with ExitStack() as stack:
            self._slot = None if id else stack.enter_context(claim(work, options))
            if self._cluster is not None and id is None:
                self.id = self._slot and self._slot.job_id() or self._submit(self._cluster)
            self._claims = stack.pop_all()

    def _submit(self, cluster: Cluster) -> str:
        requires, rank = map(self._options.values.get, ("requires", "rank"))
        code = self.work.host.code(requires, rank)
        id = self.work.submit(cluster, code, self._options)
        if self._slot:
            self._slot.keep_job_id(id)
        return id

    def wait(self) -> None:
        with self._claims:
            if self._cluster is None or self.id is None:
                folder = self._slot.folder if self._slot else None
                self.work.run(self._options, self._control, folder, bool(self._slot and self._slot.has_checkpoint()))
            else:
                self.work.wait(self._options, self._control, self._cluster, self.id)

    def finish(self) -> Any:
        result = self.work.finish()
        if self._slot:
            self._slot.note_finished()
        elif self._cluster and self.id:
            self._cluster.mark_delivered(self.id)
        return result

    def cancel(self) -> None:
        self._control.stop()
        if self._cluster and self.id:
            self._cluster.cancel(self.id)
            if self._slot:
                self._slot.forget_job_id()

    def interrupt(self) -> None:
        """With a checkpoint folder the job can be taken up again, so on a cluster it goes on."""
        if self._slot:
            self._control.stop()
        else:
            self.cancel()


def in_background(act: Callable[[], None]) -> threading.Thread:
    # A notebook finds the cell for printed lines in the context.
    thread = threading.Thread(target=contextvars.copy_context().run, args=(act,), name="xvm", daemon=True)
    thread.start()
    return thread


class Job(Future[_T]):
    """A call that has been started. `cancel` stops it, even while it runs.

    On a cluster, `id` is what `attach` and the command `xvm attach` take. Otherwise it is `None`.
    """

    __module__ = "xvm"

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.id = run.id
        self._has_stopped = threading.Event()
        self.add_done_callback(lambda job: run.cancel() if job.cancelled() else None)
        in_background(lambda: self._follow(run))

    def _follow(self, run: Run) -> None:
        outcome = run.finish
        try:
            run.wait()
        except BaseException as error:
            outcome = functools.partial(_raise, error)
        # It stays pending until here, since a future that runs cannot be cancelled.
        if self.set_running_or_notify_cancel():
            try:
                self.set_result(outcome())
            except BaseException as error:
                self.set_exception(error)
        self._has_stopped.set()

    def running(self) -> bool:
        return not self.done()


def _raise(error: BaseException) -> None:
    raise error


def start(work: Work, options: Options) -> Job[Any]:
    return Job(Run(work, options, Control(None, False)))


def run(work: Work, options: Options) -> Any:
    """It runs on another thread, so that after Ctrl-C this one can let it take a checkpoint."""
    started = Run(work, options, Control(None, True))
    job: Job[Any] = Job(started)
    try:
        job._has_stopped.wait()
    except BaseException:
        started.interrupt()
        job._has_stopped.wait()
        raise
    return job.result()


def attach(id: str) -> Job[Any]:
    """Follows a job of the cluster in `options`, which may have been submitted by another process.

    Its result is the call's, or a dict of a program's outputs. The call's arguments are not changed.
    """
    options = present()
    if options.values.get("cluster") is None:
        raise ValueError("attach() needs a cluster: call it inside `with xvm.options(cluster=…)`")
    return Job(Run(Work(None, None, {}), options, Control(None, False), id))
