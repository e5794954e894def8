"""Only recordings need PyArrow."""

import subprocess
import sys

PROGRAM = """
import sys
sys.modules["pyarrow"] = None
import balance, balance.cli, balance.plot, balance.reporting
print(len(balance.seat_advantage(balance.simulate("pig", games=100))))
try:
    balance.record("pig", "run", games=100)
except balance.BalanceError as error:
    print(error)
"""


def test_all_but_a_recording_works_without_it_and_that_says_what_to_install(tmp_path, pytestconfig):
    program = f"import sys; sys.path.insert(0, {str(pytestconfig.rootpath)!r})" + PROGRAM
    said = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert said.stdout.startswith("2\nRecorded runs need PyArrow")
    assert not list(tmp_path.iterdir())
