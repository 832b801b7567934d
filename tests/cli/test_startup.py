from support.commands import in_new_process

TUNED = """
import sys, weakref
from gpformulas.cli.main import tuned_process

assert "numpy" not in sys.modules
with tuned_process():
    import numpy, scipy.linalg, scipy.sparse, scipy.special

    print([name for name in sys.modules if name.startswith(("numpy.f2py.", "numpy.testing."))])
    from numpy.testing import assert_allclose

    weakref.finalize(numpy, print, "cleared up")
    sys.exit(3)
"""


def test_unused_modules_wait_and_a_quick_end_keeps_the_status_the_output_and_the_clearing_up():
    done = in_new_process("-c", TUNED)
    assert (done.returncode, done.stdout.splitlines()) == (3, ["[]", "cleared up"])


def test_a_command_declares_no_study_but_its_own():
    printed = in_new_process("-v", "-m", "gpformulas", "grm", "--help").stderr
    assert "import 'gpformulas.studies.grm'" in printed
    assert "import 'gpformulas.studies.audit'" not in printed
