from support.commands import in_new_process

TUNED = """
import sys
from gpformulas.cli.startup import tune_process

tune_process()
import numpy, scipy.linalg, scipy.sparse, scipy.special

print([name for name in sys.modules if name.startswith(("numpy.f2py.", "numpy.testing."))])
numpy.testing.assert_equal(1, 1)
from numpy.testing import assert_allclose
"""


def test_what_scipy_does_not_use_of_numpy_waits_until_a_plugin_asks_for_it():
    done = in_new_process("-c", TUNED)
    assert (done.returncode, done.stdout.strip()) == (0, "[]")
