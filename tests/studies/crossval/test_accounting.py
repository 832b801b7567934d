"""Every record is used or accounted for, and bad input is refused before G is computed."""

from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import gpformulas as gp
from gpformulas import progress
from support.trial import trial, with_repeats

GENOTYPES, PHENOTYPES, G = trial()


def run(phenotypes=PHENOTYPES, **options):
    return gp.crossval(phenotypes=phenotypes, **{"genotypes": GENOTYPES, "trait": "y"} | options)


def test_every_record_and_individual_left_out_is_counted():
    records = PHENOTYPES.assign(w=1.0)
    records.loc[:2, "y"] = -999
    records.loc[3:4, "id"] = ["A003", "stranger"]
    records.loc[5, "sex"] = None
    records.loc[6:9, "w"] = 0
    report = run(records, fixed="sex", weights="w", read={"phenotypes.case": "keep"})
    notes = "\n".join(report.notes)
    assert (
        "y: 110 records of 110 individuals, leaving out 3 with no value, 2 of ids left out, "
        "1 with no sex and 4 with no w." in notes
    )
    assert "not in the input genotypes: A003 and stranger. 1 id would match but for" in notes
    assert "No record for 5 individuals of the input genotypes" in notes
    assert set(report.predictions.id) == set(PHENOTYPES.id[10:])


def test_all_models_get_the_individuals_that_all_know():
    report = run(relationships=G.iloc[20:, 20:])
    assert report.overall.n.tolist() == [100, 100]
    r = report.table.groupby("model").r.agg(list)
    assert r["genomic"] == pytest.approx(r["relationships"], abs=1e-4)


def test_every_repeated_record_counts():
    records = with_repeats(PHENOTYPES)
    report = run(records, folds="fold")
    assert any(f"{len(records)} records of 120 individuals" in note for note in report.notes)
    last = records.id.iloc[-1]
    records.loc[records.index[-1], "y"] += 6
    before, after = (
        each.predictions.set_index("id") for each in (report, run(records, folds="fold"))
    )
    moved = after.observed[last] - before.observed[last]
    assert moved == pytest.approx(6 / (records.id == last).sum())


def test_a_file_pasted_in_twice_gives_the_single_files_result_and_says_so():
    report = run(pd.concat([PHENOTYPES, PHENOTYPES]))
    pd.testing.assert_frame_equal(report.table, run().table)
    assert any("120 that only copy" in note for note in report.notes)


def test_duplicate_genotypes_work():
    clones = GENOTYPES.copy()
    clones.iloc[1::2] = clones.iloc[::2].to_numpy()
    assert run(genotypes=clones).table.r.notna().all()


def with_cell(value, symmetric):
    matrix = G.copy()
    matrix.iloc[0, 1] = value
    matrix.iloc[1, 0] = value if symmetric else matrix.iloc[1, 0]
    return matrix


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"relationships": with_cell(0.9, symmetric=False)}, "not symmetric"),
        ({"relationships": with_cell(5, symmetric=True)}, "not positive semi-definite"),
        (
            {"phenotypes": PHENOTYPES.assign(y=4.5)},
            "y has no variance to predict: every record is 4.5",
        ),
        (
            {"phenotypes": PHENOTYPES.assign(y=PHENOTYPES.year), "fixed": "year"},
            "explain all of it",
        ),
        ({"phenotypes": PHENOTYPES.assign(y=np.nan)}, "0 records of 0 individuals"),
        ({"phenotypes": PHENOTYPES[:9]}, "at least 10 individuals"),
        (
            {"phenotypes": PHENOTYPES.assign(id=range(120))},
            r"No id in the input phenotypes \(0, 1, 2",
        ),
        ({"phenotypes": PHENOTYPES.assign(age=range(120)), "fixed": "age"}, 'covariate="age"'),
        ({"phenotypes": PHENOTYPES.assign(w=-1), "weights": "w"}, "row 1: w is -1"),
        ({"phenotypes": with_repeats(PHENOTYPES), "family": "year"}, "has one family"),
        ({"trait": "yeld"}, "has no column yeld"),
        ({"fixed": "y"}, "y cannot be a trait and have another use"),
        ({"h2": 35}, "For 35%, enter 0.35"),
        ({"h2": 1}, "at most 0.9999"),
        ({"h2": {"milk": 0.3}}, "is given for milk"),
        ({"sizes": [5, 0]}, "sizes must be"),
        ({"genotypes": None}, "no model to test"),
        ({"relationships": {"genomic": G}}, "2 models would be called genomic"),
        ({"test_share": 0.99}, "too few to fit"),
    ],
)
def test_bad_input_is_refused_before_the_long_work(options, message):
    def fail_on_long_work(description, _):
        assert not description.startswith(("Computing G", "Estimating"))
        return nullcontext(lambda _: None)

    with progress.listening(fail_on_long_work), pytest.raises(gp.InputError, match=message):
        run(**options)


def test_a_matrix_that_relates_nobody_is_refused():
    with pytest.raises(gp.InputError, match="can predict nothing"):
        run(genotypes=None, relationships=pd.DataFrame(np.eye(120), G.index, G.index))


def test_a_job_too_large_for_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=400_000))
    with pytest.raises(
        gp.InputError, match="Cross-validation of 120 individuals in 10 splits needs"
    ):
        run()


def test_more_individuals_than_can_be_decomposed_are_refused():
    ids = np.arange(1, 32_002)
    pedigree = pd.DataFrame({"id": ids, "sire": 0, "dam": 0})
    with pytest.raises(gp.InputError, match="at most 32,000 individuals"):
        gp.crossval(pedigree=pedigree, phenotypes=pd.Series(np.sin(ids), ids))


def test_zero_as_a_missing_trait_leaves_a_sex_fold_or_covariate_of_zero_alone():
    rows = np.arange(120)
    records = PHENOTYPES.assign(sex=rows % 2, fold=rows % 3, copies=rows % 5)
    options = {"fixed": "sex", "folds": "fold", "covariate": "copies"}
    coded = run(records.assign(y=records.y.where(rows > 9, 0)), missing=0, **options)
    assert coded.table.n.sum() == 110
    pd.testing.assert_frame_equal(coded.table, run(records[10:], **options).table)


def test_offspring_of_unknown_sires_are_no_family():
    sires = np.arange(120) // 20
    zeros = run(PHENOTYPES.assign(sire=sires), family="sire", folds=3)
    gaps = run(PHENOTYPES.assign(sire=np.where(sires, sires, np.nan)), family="sire", folds=3)
    pd.testing.assert_frame_equal(zeros.table, gaps.table)


def test_another_traits_rows_of_a_long_table_are_not_counted_as_missing():
    records = PHENOTYPES.assign(z=PHENOTYPES.y.mask(PHENOTYPES.index < 4))
    notes = run(records.melt("id", ["y", "z"], "trait"), trait=None).notes
    assert "y: 120 records of 120 individuals." in notes
    assert "z: 116 records of 116 individuals, leaving out 4 with no value." in notes


def test_levels_that_differ_only_in_letter_case_are_named():
    report = run(PHENOTYPES.assign(sex=["M", "F", "m"] * 40), fixed="sex")
    assert any("In sex, M and m are separate levels" in note for note in report.notes)


@pytest.mark.parametrize(
    ("periods", "tested"),
    [([0, 1, 2], [1, 2]), ([0, 2021, 2022], [2022]), ([20211, 20212, 20221], [20212, 20221])],
)
def test_forward_takes_generation_0_and_seasons_but_no_year_0(periods, tested):
    table = run(PHENOTYPES.assign(born=periods * 40), forward="born").table
    assert table.split.tolist() == tested
    assert table.n_train[0] == 40


def test_the_trait_that_has_only_one_year_is_named():
    year = 2021 + np.arange(120) % 2
    records = PHENOTYPES.assign(year=year, z=PHENOTYPES.y.where(year == 2022))
    with pytest.raises(gp.InputError, match="first record of z is from 2022"):
        run(records, trait=["y", "z"], forward="year")
