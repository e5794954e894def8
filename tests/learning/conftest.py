import pytest

from balance.learning.budget import EFFORTS


@pytest.fixture(autouse=True, scope="module")
def small_efforts():
    with pytest.MonkeyPatch.context() as patch:
        for name, seconds in {"quick": 0.3, "standard": 1.5}.items():
            patch.setitem(EFFORTS, name, seconds)
        yield
