import gzip
import io

import numpy as np
import pandas as pd
import pytest

import gpformulas as gp
from gpformulas.errors import InputError
from support.runs import read_run


@pytest.fixture
def read(tmp_path):
    def read(name, content, beside=None, **options):
        (tmp_path / name).write_text(content, encoding="ascii")
        return read_run(tmp_path / name, beside, **options)

    return read


def by_id(run, columns="values"):
    return {
        label: dict(zip(run.ids, values, strict=True))
        for label, values in getattr(run, columns).items()
    }


def test_real_mix99_output(shared_data, tmp_path):
    source = shared_data / "solvers/mix99_lr/whole.Solani"
    (tmp_path / "run.gz").write_bytes(gzip.compress(source.read_bytes()))
    expected = np.loadtxt(source)
    for run in (read_run(source), read_run(tmp_path / "run.gz")):
        assert "MiX99" in run.layout
        assert by_id(run) == {"1": {f"{row[0]:.0f}": row[3] for row in expected}}
        assert run.records is None


@pytest.mark.parametrize("name", ["Solani.txt", "Solani.out"])
def test_real_mixblup_output_is_read_by_original_id(shared_data, name):
    run = read_run(shared_data / "solvers/mixblup_small" / name)
    assert by_id(run)["1"]["1"] == 0.098445
    assert run.records[list(run.ids).index("4")] == 1


def test_mixblup_internal_codes_are_never_taken_for_ids(read, tmp_path):
    (tmp_path / "code.inp").write_text("B\nA\n", encoding="ascii")
    with pytest.raises(InputError, match="internal codes"):
        read("Solani.txt", "1 0 1 0.5\n2 0 1 0.7\n")
    read("Solani.out", "B 0 1 0.1\nA 0 1 0.2\n")
    with pytest.raises(InputError, match="different runs"):
        read_run(tmp_path / "Solani.txt")


def test_solani_loses_its_groups_and_gains_the_reliabilities_beside_it(read):
    with pytest.raises(InputError, match="holds reliabilities"):
        read("Relani.out", "N2 0 1 0.3\nN1 4 1 0.8\n")
    run = read("Solani.out", "N1 4 1 0.5\n-12 9 0 3.5\nN2 0 1 -0.5E-01\n")
    assert (by_id(run), run.groups) == ({"1": {"N1": 0.5, "N2": -0.05}}, 1)
    assert by_id(run, "reliabilities") == {"1": {"N1": 0.8, "N2": 0.3}}
    assert [path.name for path in run.paths] == ["Solani.out", "Relani.out"]
    assert "1 parent group left out" in run.notes[0]


def test_one_of_several_solani_columns_must_be_chosen(read):
    content = "11 0 1 0.5 1.5\n12 0 1 0.7 2.5\n"
    with pytest.raises(InputError, match=r"1 \(column 4.* 2 \(column 5.*run.trait"):
        read("Solani", content)
    assert by_id(read("Solani", content, trait=["2"])) == {"2": {"11": 1.5, "12": 2.5}}
    assert list(read("Solani", content, trait=["all"]).values) == ["1", "2"]


@pytest.mark.parametrize("line", [1, 2, 4])
@pytest.mark.parametrize("bad", ["9 0 1 ********", "9 0 17-0.5312", "9 0 1 NaN", "9 *** 1"])
def test_a_fortran_mishap_stops_at_its_line(read, line, bad):
    rows = ["1 0 1 0.5", "2 0 1 0.7", "3 0 1 0.1"]
    rows.insert(line - 1, bad)
    with pytest.raises(InputError, match=f"Solani, line {line}:"):
        read("Solani", "\n".join(rows))


@pytest.mark.parametrize("name", ["Solani_PEEK.out", "Solani_100.txt"])
def test_unconverged_solutions_are_refused(read, name):
    with pytest.raises(InputError, match="before convergence"):
        read(name, "1 0 1 0.5\n2 0 1 0.7\n")
    assert len(read("Solani_2000.out", "1 0 1 0.5\n2 0 1 0.7\n").ids) == 2


def test_a_fixed_level_in_words_is_not_asremls_header(read):
    rows = "".join(f"animal {n} 0.{n} 0.3\n" for n in range(1, 9))
    run = read("run.sln", f"Model_Term Level Effect seEffect\nsex M 0 0\n{rows}", effect=["animal"])
    assert by_id(run)["1"]["8"] == 0.8


@pytest.mark.parametrize("start", ["{} {}", "{}", ""])
def test_wombat_with_the_id_on_every_row_or_only_the_first(read, start):
    rows = [" Run_No.   Original_ID Tr     Solution  St.Error   Inbr_%"]
    for number, animal in enumerate([903, 417], 1):
        rows += [f" {number} {animal} 1 {number}.1 0.5 6.25"]
        rows += [f" {start.format(number, animal)} {t} {number}.{t} 0.{t} 6.25" for t in (2, 3)]
    run = read("RnSoln_animal.dat", "\n".join(rows))
    assert by_id(run) == {t: {"903": float(f"1.{t}"), "417": float(f"2.{t}")} for t in "123"}
    assert by_id(run, "standard_errors")["3"] == {"903": 0.3, "417": 0.3}


def test_wombat_inbreeding_is_no_standard_error_and_a_cut_row_no_further_trait(read):
    content = "Run_No. Original_ID Tr Solution Inbr_%\n1 903 1 0.5 6.25\n2 417 1 0.7 0\n"
    assert read("RnSoln_animal.dat", content).standard_errors == {}
    with pytest.raises(InputError, match="line 4: fields are missing"):
        read("RnSoln_animal.dat", content + "3 555 1 0.2\n")


@pytest.mark.parametrize("header", ["Model_Term Level Effect seEffect\n", ""])
@pytest.mark.parametrize("separator", ["    ", "\t", ","])
def test_asreml_lists_its_terms_and_reads_the_chosen_one(read, header, separator):
    rows = "sex M 0.0 0.0\nsex F 2.5 0.3\nmu 1 18.4 0.6\nanimal 1.5 -0.9 1.3\nanimal 2.7 0.4 1.2\n"
    content = (header + rows).replace(" ", separator)
    with pytest.raises(InputError, match=r"sex \(2 solutions\), mu .* animal .*run.effect"):
        read("job.sln", content)
    run = read("job.sln", content, effect=["animal"])
    assert by_id(run) == {"1": {"1.5": -0.9, "2.7": 0.4}}
    assert by_id(run, "standard_errors") == {"1": {"1.5": 1.3, "2.7": 1.2}}


def test_asreml_levels_of_several_traits_split_at_the_first_dot(read):
    rows = ["Trait milk 9 1", "Tr.animal 1.0040 0.1 1", "Tr.animal 1.A.1 0.2 1"]
    rows += ["Tr.animal 2.0040 0.3 1", "Tr.animal 2.A.1 0.4 1"]
    run = read("job.sln", "\n".join(["Model_Term Level Effect seEffect", *rows]))
    assert by_id(run) == {"1": {"0040": 0.1, "A.1": 0.2}, "2": {"0040": 0.3, "A.1": 0.4}}


def test_asreml_ids_cut_short_are_explained(read):
    with pytest.raises(InputError, match=r"line 3: the id LONGID is .*line 2.*SLNFORM"):
        read("job.sln", "mu 1 18.4 0.6\nanimal LONGID 0.1 1\nanimal LONGID 0.2 1\n")


@pytest.mark.parametrize("kind", [3, 4])
def test_dmu_with_a_pedigree_or_a_genomic_matrix(read, kind):
    rows = ["2 1 0 1 501 41 3 0.2E+02 0.7"]
    rows += [f"{kind} {t} 1 1 {a} 1 12 0.{t}{abs(a)}E+00 0" for t in (1, 2) for a in (502, 501, -1)]
    run = read("SOL", "\n".join(rows))
    assert by_id(run) == {"1": {"501": 0.1501, "502": 0.1502}, "2": {"501": 0.2501, "502": 0.2502}}
    assert (run.groups, run.standard_errors) == (1, {})


def test_dmu_with_several_random_effects(read):
    content = "3 1 2 1 501 1 1 0.9 1\n4 1 1 1 501 1 1 0.5 1\n4 1 1 2 501 1 1 0.7 1\n"
    with pytest.raises(InputError, match=r"3.1 .* 4.1 .* 4.2 .*run.effect"):
        read("job.SOL", content)
    run = read("job.SOL", content, effect=["4.1", "4.2"])
    assert by_id(run) == {"1/4.1": {"501": 0.5}, "1/4.2": {"501": 0.7}}


@pytest.mark.parametrize("name", ["job.indi.blp", "renamed.txt"])
def test_gcta_has_the_id_second_and_the_breeding_value_fourth(read, name):
    run = read(name, "1\t11\t0.2\t0.3\t0.5\t0.5\t\n1\t12\t0.1\t0.4\t-0.2\t-0.2\t\n")
    assert by_id(run) == {"1": {"11": 0.3, "12": 0.4}}
    assert "only individuals with a phenotype" in run.notes[0]


def test_gcta_with_two_components(read):
    content = "F\tA\t0.2\t0.3\t0.6\t0.7\t0.5\t0.5\t\n"
    with pytest.raises(InputError, match=r"1 \(column 4\) and 2 \(column 6\)"):
        read("job.indi.blp", content)
    assert by_id(read("job.indi.blp", content, effect=["2"])) == {"1": {"A": 0.7}}


def test_hiblup_picks_the_additive_effect_by_name(read):
    content = "ID\tlitter\tGA\tGA_SE\tGA_R2\tresiduals\nA\t9\t1.8\t1.5\t0.55\tNA\n"
    run = read("job.rand", content)
    found = [by_id(run, kind)["1"]["A"] for kind in ("values", "standard_errors", "reliabilities")]
    assert found == [1.8, 1.5, 0.55]
    with pytest.raises(InputError, match="The choices are PA and GA"):
        read("job.rand", content.replace("litter", "PA"))


def test_the_user_may_overrule_the_layout(read):
    content = "11 2020 3 0.5\n12 2021 4 0.7\n"
    assert by_id(read("a.txt", content, layout="table", trait=["2"])) == {"2": {"11": 3, "12": 4}}
    with pytest.raises(InputError, match="Did you mean mix99"):
        read("a.txt", content, layout="mix9")


@pytest.mark.parametrize("run", ["ggReg", "ggWombatRan"])
def test_real_wombat_output(shared_data, run):
    path = shared_data / "solvers/asreml_wombat/wombat" / run / "RnSoln_id.dat"
    expected = {f"{row[1]:.0f}": row[3] for row in np.loadtxt(path, skiprows=1)}
    assert (by_id(found := read_run(path)), found.standard_errors) == ({"1": expected}, {})


@pytest.mark.parametrize(("names", "further"), [(" Inbr %", " 6.25"), ("", " 0.0 0.0 0.0")])
def test_older_wombat_has_spaces_in_its_names_and_columns_with_none(read, names, further):
    rows = "".join(f"   {n}   {40 + n}  1   0.{n}{further}\n" for n in (1, 2))
    run = read("RnSoln_ewe.dat", f" Run No.   Original ID Tr     Solution{names}   \n{rows}")
    assert (by_id(run), run.standard_errors) == ({"1": {"41": 0.1, "42": 0.2}}, {})


def test_real_asreml_output_loses_the_groups_of_its_pedigree(shared_data):
    folder = shared_data / "solvers/asreml_wombat/asreml"
    beside = {"pedigree": folder / "ggAsremlRan/asremlGG.ped"}
    grouped = read_run(folder / "ggAsremlRan/ggAsremlRan.sln", beside)
    plain = read_run(folder / "ggReg/ggReg.sln")
    assert (len(plain.ids), grouped.groups, list(grouped.ids)) == (6000, 2, list(plain.ids))
    assert (plain.ebv["3"], grouped.ebv["3"]) == (0.8637, -0.695)
    assert (plain.standard_errors["1"][2], grouped.standard_errors) == (0.7181, {})


def test_asreml_levels_that_may_be_groups_are_a_question_if_all_are_focal(read):
    rows = "".join(f"cow {level} 0.{n} 1\n" for n, level in enumerate(["local", *range(1, 30)]))
    content, everyone = f"mu 1 18.4 0.6\nage 1 0.2 0.1\n{rows}", {"focal": "all"}
    with pytest.raises(InputError, match=r"starts with local.*run\.groups=1"):
        read("job.sln", content, beside=everyone)
    assert [len(read("job.sln", content, beside=everyone, groups=n).ids) for n in (1, 0)] == [
        29,
        30,
    ]


@pytest.mark.parametrize(("focal", "first"), [(["8", "100"], "8"), (["008", "100"], "008")])
def test_asremls_padded_levels_are_spelt_as_the_other_inputs_spell_them(read, focal, first):
    rows = "".join(f"Tr.cow {t}.{n:03} 0.{n} 1\n" for t in (1, 2) for n in (8, 45, 100))
    run = read("job.sln", f"Model_Term Level Effect seEffect\n{rows}", beside={"focal": focal})
    assert (run.ids[0], run.ids[2]) == (first, "100")


def test_dmus_direct_and_maternal_effects_are_offered_apart(read):
    effects = [(1, 1), (2, 2), (1, 3)]
    rows = [f"4 {t} {e} 1 {a} 1 1 0.{e}{a} 1" for t, e in effects for a in (7, 8)]
    with pytest.raises(InputError, match=r"4\.1\.1 \(4 solutions\) and 4\.1\.2 \(2"):
        read("SOL", "\n".join(rows))
    assert by_id(read("SOL", "\n".join(rows), effect="4.1.2")) == {"1": {"7": 0.37, "8": 0.38}}
    assert list(read("SOL", "\n".join(rows[:4]), effect="4.1").values) == ["1", "2"]


def coded_run(trend, *, scrambled):
    """A pedigree of ids from 1, and its run's rows. Scrambled codes keep the generations' order."""
    random = np.random.default_rng(3)
    born = np.arange(900) // 300
    sire, dam = ((born - 1) * 300 + random.integers(0, 150, 900) + half for half in (0, 150))
    ebv = random.normal(size=900)
    for rows in (born == 1, born == 2):
        ebv[rows] = (ebv[sire[rows]] + ebv[dam[rows]]) / 2 + 0.7 * ebv[rows] + trend
    codes = np.argsort(born + random.random(900) * scrambled, kind="stable") + 1
    pedigree = pd.DataFrame({"id": np.arange(900), "sire": sire, "dam": dam}).add(1).clip(0)
    content = "".join(f"{code} 0 1 {value:.4f}\n" for code, value in zip(codes, ebv, strict=True))
    return content, {"pedigree": pedigree}


@pytest.mark.parametrize(("name", "trend"), [("Solani.txt", 0), ("Solani.txt", 2), ("run", 0)])
def test_a_solani_copied_away_must_fit_the_pedigrees_families(read, name, trend):
    assert len(read(name, *coded_run(trend, scrambled=False)).ids) == 900
    with pytest.raises(InputError, match=r"internal codes.*Solani\.out"):
        read(name, *coded_run(trend, scrambled=True))


def test_a_table_keyed_on_codes_must_fit_the_families_too(read):
    def table(*, scrambled):
        content, beside = coded_run(0, scrambled=scrambled)
        return "id,ebv\n" + content.replace(" 0 1 ", ","), beside

    assert len(read("run.csv", *table(scrambled=False)).ids) == 900
    with pytest.raises(InputError, match=r"internal codes.*original ids.*not_renumbered"):
        read("run.csv", *table(scrambled=True))
    assert len(read("run.csv", *table(scrambled=True), not_renumbered=True).ids) == 900


def test_beside_a_model_that_fits_the_families_one_that_does_not_is_judged():
    runs = {"partial": {}, "whole": {}}
    for model in ("true", "shuffled"):
        content, beside = coded_run(0, scrambled=model == "shuffled")
        ebv = pd.read_csv(io.StringIO(content), sep=" ", header=None, index_col=0)[3]
        runs["partial"][model] = ebv = ebv.rename("ebv").rename_axis("id")
        runs["whole"][model] = ebv + np.random.default_rng(4).normal(0, 0.5, 900)
    assert len(gp.compare(**runs, **beside, focal=range(601, 901)).table)
    for run in runs.values():
        run["true"] = run["shuffled"] * 2
    with pytest.raises(InputError, match="internal codes"):
        gp.compare(**runs, **beside, focal=range(601, 901))


def test_with_no_pedigree_only_the_user_knows_what_solani_txt_counts(read):
    content, _ = coded_run(0, scrambled=False)
    with pytest.raises(InputError, match=r"count from 1.*run\.not_renumbered=yes"):
        read("Solani.txt", content)
    assert len(read("Solani.txt", content, not_renumbered=True).ids) == 900
    assert len(read("Solani.txt", "7041 0 1 0.5\n7058 0 1 0.7\n").ids) == 2
