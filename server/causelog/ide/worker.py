"""The server's side of the worker process. Threads do the waiting, so the event loop never does."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Thread

from causelog.ide.jobs import CANCELLED, Ended, Job, News, work

GRACE_SECONDS = 2.0
CRASHED = Ended("the analysis process stopped unexpectedly")


class Worker:
    """Runs one job at a time. Every job's last news is `Ended`, whatever becomes of the process."""

    def __init__(self, on_news: Callable[[Job, News], None]) -> None:
        self.job: Job | None = None
        self._on_news = on_news
        self._process: _Process | None = None
        self._kill_timer: asyncio.TimerHandle | None = None

    def run(self, job: Job) -> None:
        self.job = job
        try:
            self._process = self._process or _Process(self._receive, self._replace_dead_process)
        except OSError as error:
            self._receive(Ended(f"the analysis could not start: {error.strerror}"))
        else:
            self._process.send(job)

    def cancel(self) -> None:
        """Asks the job to stop, and kills the process if it does not."""
        if self.job and self._process and not self._kill_timer:
            self._process.send(None)
            loop = asyncio.get_running_loop()
            self._kill_timer = loop.call_later(GRACE_SECONDS, self._process.kill)

    def close(self) -> None:
        self.job = None
        if self._process:
            self._process.kill()

    def _receive(self, news: News) -> None:
        if not (job := self.job):
            return
        if isinstance(news, Ended):
            self.job = None
            if self._kill_timer:
                self._kill_timer.cancel()
                self._kill_timer = None
        self._on_news(job, news)

    def _replace_dead_process(self) -> None:
        self._process = None
        self._receive(CANCELLED if self._kill_timer else CRASHED)


class _Process:
    """One worker process, with the threads that talk to it."""

    def __init__(self, on_news: Callable[[News], None], on_exit: Callable[[], None]) -> None:
        # A forked child would inherit locks that the server's threads hold.
        context = multiprocessing.get_context("spawn")
        their_orders, self._orders = context.Pipe(duplex=False)
        self._news, their_news = context.Pipe(duplex=False)
        self._process = context.Process(target=work, args=(their_orders, their_news), daemon=True)
        with their_orders, their_news:
            self._process.start()
        self._sender = ThreadPoolExecutor(max_workers=1)
        self._loop = asyncio.get_running_loop()
        self._on_news = on_news
        self._on_exit = on_exit
        self._is_killed = False
        Thread(target=self._listen, daemon=True).start()

    def send(self, order: Job | None) -> None:
        # If this fails the process is dead, which the listener reports.
        self._sender.submit(self._orders.send, order)

    def kill(self) -> None:
        # A late "ended" would hand the next job to a dying process.
        self._is_killed = True
        self._process.kill()

    def _deliver(self, news: News) -> None:
        if not self._is_killed:
            self._on_news(news)

    def _listen(self) -> None:
        with suppress(RuntimeError):  # The loop is closed when the server exits.
            try:
                with self._news, suppress(EOFError, OSError):
                    while True:
                        self._loop.call_soon_threadsafe(self._deliver, self._news.recv())
            finally:
                self._process.kill()
                self._process.join()
                self._loop.call_soon_threadsafe(self._finish)

    def _finish(self) -> None:
        self._sender.submit(self._orders.close)
        self._sender.shutdown(wait=False)
        self._on_exit()
