"""A batch as its user meets it: a progress bar, a line for each file, and Ctrl-C."""

import logging
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

import click
from tqdm import tqdm

from signwire.errors import SignwireError
from signwire_cli.batches.sharing import Batch
from signwire_cli.output import Line
from signwire_cli.worker import Item, Job, Result

_BAR = "{l_bar}{bar}| {elapsed}<{remaining}"
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def running(
    title: str,
    make_job: Callable[[], Job[Item, Result]],
    items: Sequence[Item],
    ahead: int | None = None,
) -> Iterator[Iterator[Result | SignwireError]]:
    """Each item's result or fault, in order. The bar is drawn only on a terminal."""
    with ExitStack() as stack:
        for ending in _ENDINGS:  # They unwind as Ctrl-C does, which removes half-written files.
            if signal.getsignal(ending) == signal.SIG_DFL:
                signal.signal(ending, signal.default_int_handler)
                stack.callback(signal.signal, ending, signal.SIG_DFL)
        bar = stack.enter_context(
            tqdm(
                desc=title,
                total=len(items),
                bar_format=_BAR,
                leave=False,
                disable=None,
                miniters=0,
                smoothing=0,
            )
        )
        batch = Batch(make_job, items, lambda done: bar.update(done - bar.n), ahead)
        yield stack.enter_context(closing(batch.outcomes()))


def print_each(
    title: str, make_job: Callable[[], Job[Item, Iterable[Line]]], items: Sequence[Item]
) -> bool:
    """Prints each item's lines, or its fault. Says whether all went well."""
    well = True
    with running(title, make_job, items) as outcomes:
        for outcome in outcomes:
            with tqdm.external_write_mode():
                if isinstance(outcome, SignwireError):
                    logging.error("%s", outcome)
                    well = False
                else:
                    for line in outcome:
                        click.echo(line)
    return well
