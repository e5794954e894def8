"""Slow work as a designer sees it: how far it is, and a button that stops it."""

from collections.abc import Callable, Iterator

from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Job, Runner, Update
from balance.runs.progress import progress_html


class Task:
    """One job at a time. `stopped` is called when the designer stops one."""

    def __init__(self, background: bool, stopped: Callable[[], object]) -> None:
        self._stopped, self._title, self.is_busy = stopped, "", False
        self._runner = Runner(background, self._report)
        self.lock = self._runner.lock
        self._progress, stop = markup.text_box("progress"), markup.button("Stop", self._stop)
        markup.show(stop, background)  # else no click is heard until the job ends, and the notebook's own stop serves
        self.box = markup.classed(markup.row(self._progress, stop), "task")
        self._rest()

    def start(self, title: str, job: Job, on_error: Callable[[Exception], object]) -> None:
        def whole() -> Iterator[Update]:
            yield from job
            yield self._rest

        def fail(error: Exception) -> None:
            self._rest()
            on_error(error)

        with self.lock:
            self._runner.cancel()
            self._title, self.is_busy = title, True
            self._report(None, "")
            markup.show(self.box, True)
        try:
            self._runner.start(whole(), fail)
        except KeyboardInterrupt:
            self._stop()

    def _report(self, done: float | None, words: str) -> None:
        self._progress.value = progress_html(done if words else None, f"{self._title}… {words}".rstrip())

    def _rest(self) -> None:
        self.is_busy = False
        markup.show(self.box, False)

    def cancel(self) -> None:
        with self.lock:
            self._runner.cancel()
            self._rest()

    def _stop(self) -> None:
        with self.lock:
            if self.is_busy:
                self.cancel()
                self._stopped()

    def close(self) -> None:
        self._runner.close()
