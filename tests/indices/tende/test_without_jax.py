import subprocess
import sys

PROGRAM = """
import sys
sys.modules["jax"] = None
import whichway as ww
pair = ww.systems.linear(200, 1.0)
print(ww.indices.granger(*pair).net < 0)
ww.indices.tende(*pair)
"""


def test_the_rest_works_and_tende_says_how_to_install_it():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.stdout == "True\n"
    assert 'pip install ".[tende]"' in done.stderr
