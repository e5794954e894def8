"""Reaching a Dask cluster. Dask is optional, and is imported only here and on its own workers."""

import contextlib
import gc
import sys
from collections.abc import Iterator
from typing import Any

from sims.errors import BalanceError

CONNECT_SECONDS = 10


def is_dask_client(executor: object) -> bool:
    distributed = sys.modules.get("distributed")
    return distributed is not None and isinstance(executor, distributed.Client)


@contextlib.contextmanager
def connected(address: str, *, timeout: float = CONNECT_SECONDS) -> Iterator[Any]:
    """A Dask client of the scheduler at `address`, to pass as ``executor``. Leaving the block leaves the cluster up.

    Parameters
    ----------
    address : str
        As ``dask scheduler`` prints it, such as ``tcp://127.0.0.1:8786``.
    timeout : float
        Seconds to wait for an answer.

    Examples
    --------
    >>> with connected(""):
    ...     pass
    Traceback (most recent call last):
    balance.BalanceError: '' is not a scheduler's address...
    """
    malformed = f"{address!r} is not a scheduler's address. Give it as `dask scheduler` prints it: tcp://HOST:PORT."
    if not isinstance(address, str) or not address.strip():  # given none, Dask would start a cluster of its own
        raise BalanceError(malformed)
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise BalanceError('A scheduler needs Dask. Install it with: pip install "dask[distributed]"') from None
    # A client that failed to connect takes Dask's start-up lock when it is collected. If that happens while the next
    # one starts, the two wait for each other.
    gc.collect()
    try:
        get_address_host_port(address.strip())
        client = Client(address.strip(), timeout=timeout, set_as_default=False)
    except OSError as error:
        raise BalanceError(
            f"No Dask scheduler answered at {address} within {timeout:g} seconds. "
            "Check the address, and that `dask scheduler` is running there."
        ) from error
    except (ValueError, TypeError) as error:
        raise BalanceError(f"{malformed} ({error})") from error
    try:
        yield client
    finally:
        client.close()
