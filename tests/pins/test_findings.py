import json

import pytest

from tests.pins.findings import FIGURES, RECORDED, found


@pytest.mark.slow
def test_a_quick_report_finds_what_it_found_before():
    recorded = json.loads(RECORDED.read_text("utf-8"))
    # The figures are written to six places, and a library's last digit can tip the rounding.
    near = [
        each | {name: pytest.approx(each[name], abs=2e-6) for name in FIGURES if each.get(name)} for each in recorded
    ]
    for now, before in zip(found(), near, strict=True):
        assert now == before, "If the change is meant, run `make findings` and read the difference."
