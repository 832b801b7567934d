import pytest

from gpformulas.errors import spelt
from support.commands import answer
from support.xlwings_shim import call_udf


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("K", "K"),
        ("k", "k"),
        ("k_", None),
        ("A_B", "a_b"),
        ("Ab_", "ab"),
        ("a b", None),
        ("x", None),
    ],
)
def test_case_and_punctuation_count_only_to_tell_two_names_apart(typed, meant):
    assert spelt(typed, ["K", "k", "a_b", "ab"]) == meant


@pytest.mark.parametrize("typed", ["me", "Me_", "M-e"])
def test_a_command_and_a_cell_take_the_same_spellings(typed):
    [row] = answer("solve", "daetwyler", typed, "--target", "0.5", "n=1000", "H2=1")["table"]
    assert row["value"] == pytest.approx(3000)
    assert call_udf("GP_SOLVE", "daetwyler", typed, 0.5, 1000.0, 1.0) == pytest.approx(3000)
