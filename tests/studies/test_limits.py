"""Past its limit a study stops at once, before any relationship is computed."""

from contextlib import nullcontext
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

import gpformulas as gp
from gpformulas import progress
from support.genotypes import population

FRAME = population(60, 50)
IDS = list(FRAME.index)
RECORDS = {"phenotypes": pd.Series(np.sin(np.arange(50)), IDS[:50])}
YOUNG = {"candidates": IDS[50:], "h2": 0.3}
SINGLE_STEP = {"pedigree": pd.DataFrame({"id": IDS, "sire": "S", "dam": "0"}), "single_step": True}


@pytest.mark.parametrize(
    ("study", "options", "limit"),
    [
        ("crossval", RECORDS, "trait_records.MOST_CELLS"),
        ("predict", RECORDS, "trait_records.MOST_CELLS"),
        ("predict", RECORDS, "predict.reading.MOST_PREDICTED"),
        ("predict", RECORDS | SINGLE_STEP, "single_step.MOST_IN_SINGLE_STEP"),
        ("candidates", YOUNG, "candidates.computing.MOST_EQUATIONS"),
        (
            "candidates",
            YOUNG | SINGLE_STEP | {"reference": IDS[:50]},
            "single_step.MOST_IN_SINGLE_STEP",
        ),
        ("choose", YOUNG | {"n": 5}, "choose.computing.MOST_INDIVIDUALS"),
        ("choose", YOUNG | {"n": 48}, "choose.computing.MOST_RECORDS"),
    ],
)
def test_a_job_past_a_limit_is_refused_before_the_long_work(study, options, limit, monkeypatch):
    def only_reading(description, _):
        assert description.startswith("Reading")
        return nullcontext(lambda _: None)

    module, name = f"gpformulas.studies.{limit}".rsplit(".", 1)
    monkeypatch.setattr(import_module(module), name, 47)
    with progress.listening(only_reading), pytest.raises(gp.InputError, match=r"\b47 "):
        getattr(gp, study)(genotypes=FRAME, **options)
