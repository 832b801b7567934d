"""The built add-in, with cells that call its own VBA in pyOpenVBA's model of Excel."""

import re
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyopenvba import ExcelFile
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter import _values as vba

import gpformulas as gp
from gpformulas_excel.addin import package, ribbon, sources
from gpformulas_excel.addin.machine import Machine
from gpformulas_excel.worksheet.catalogue import Function, VbaArgument, functions
from support.addin import Error, Excel, build_addin
from support.windows import most_real

NUM, VALUE, NA = Error("#NUM!"), Error("#VALUE!"), Error("#N/A")
R = pytest.approx(0.577350269)
VENV = PureWindowsPath(r"C:\Users\Zoë O'Neil & 李\100% venv")
MACHINE = replace(
    Machine.current(), python=VENV / "Scripts" / "python.exe", dll_folder=VENV, app_data=VENV
)


class RefusingWizard:
    def __setitem__(self, macro, entry):
        raise vba.error(1004)


@pytest.fixture(scope="module")
def addin(tmp_path_factory):
    return build_addin(tmp_path_factory.mktemp("addin"))


@pytest.fixture
def excel(addin):
    return Excel(addin, windows=most_real())


def test_a_cell_computes(excel):
    assert excel.enter("A1", "=GP_DAETWYLER(1000,0.5,1000)") == R


def test_bad_input_is_a_real_error_that_iferror_catches(excel):
    assert excel.enter("A1", "=GP_DAETWYLER(1000,35,1000)") == NUM
    assert excel.enter("A2", '=GP_DAETWYLER("1000",0.5,1000)') == VALUE
    assert excel.enter("A3", '=IFERROR(GP_DAETWYLER(1000,35,1000),"caught")') == "caught"
    assert excel.enter("A4", "=GP_DAETWYLER(1/0,0.5,1000)") == Error("#DIV/0!")


def test_a_range_is_one_call_and_only_its_bad_rows_fail(excel):
    excel.put("A1", [[1000], [-1], [None], ["1000"], [True], [NA], [Error("#SPILL!")]])
    shown = excel.enter("C1", "=GP_DAETWYLER(A1:A7,0.5,1000)")
    assert shown == [[R], [NUM], [VALUE], [VALUE], [VALUE], [NA], [Error("#SPILL!")]]
    assert excel.windows.calls == ["GP_DAETWYLER"]


def test_rows_and_grids_keep_their_shape(excel):
    assert excel.enter("A1", "=GP_DAETWYLER({1000,-1},0.5,1000)") == [[R, NUM]]
    assert excel.enter("A3", "=GP_DAETWYLER({1000;0},{0.5,2,0},1000)") == [[R, NUM, 0], [0, NUM, 0]]


def test_an_argument_may_be_skipped_in_the_middle(excel):
    p, w = [0.4, -0.2, 0.9], [0.7, -0.5, 0.8]
    excel.put("A1", [list(pair) for pair in zip(p, w, strict=True)])
    expected = gp.lr_reliability(p, w, 0.5, A_mean=0.1)
    assert excel.enter("D1", "=GP_LR_RELIABILITY(A1:A3,B1:B3,0.5,,0.1)") == pytest.approx(expected)
    assert excel.enter("D2", "=GP_LR_RELIABILITY(A1:A3,B1:B3,-1,,0.1)") == NUM
    assert excel.enter("E2", "=GP_WHY(D2)") == "var_g must be above 0, but is -1."


@pytest.mark.parametrize("number_format", ["$0.00", "yyyy-mm-dd"])
def test_a_cells_format_does_not_change_its_number(excel, number_format):
    excel.put("A1", 0.123456789)
    excel.range("A1").vba_set("NumberFormat", number_format)
    assert excel.enter("B1", "=GP_DAETWYLER(1000,A1,1000)") == gp.daetwyler(1000, 0.123456789, 1000)


def test_whole_columns_pair_up_across_sheets(excel):
    excel.book.vba_get("Worksheets").vba_get("Add", [], {"After": excel.book.sheets_[0]})
    excel.put("A2", [[1], [2], [6]])
    excel.put("A2", [[1, None], [1, None], [1, None], [None, "a longer sheet"]], sheet=2)
    assert excel.enter("C1", "=GP_LR_BIAS(A:A,Sheet2!A:A)") == 2
    excel.put("A9", 5, sheet=2)
    assert excel.value("C1") == VALUE


def test_several_areas_are_refused_rather_than_cut_to_the_first(excel):
    excel.put("A1", [[1, 2], [2, 3], [4, 4], [8, 1], [9, 1]])
    assert excel.enter("D1", "=GP_LR_BIAS((A1:A3,A5),(B1:B3,B5))") == VALUE
    assert "several ranges" in excel.enter("E1", "=GP_WHY(D1)")


def test_a_range_past_the_limit_is_refused_before_it_is_read(excel):
    assert excel.enter("A1", "=GP_DAETWYLER(C1:ZZ900000,0.5,1000)") == VALUE
    assert "25,000,000 cells" in excel.enter("A2", "=GP_WHY(A1)")
    assert excel.windows.calls == []


def test_why_gives_pythons_sentence_and_follows_the_inputs(excel):
    excel.put("A1", 35)
    excel.enter("B1", "=GP_DAETWYLER(1000,A1,1000)")
    with pytest.raises(gp.InputError) as raised:
        gp.daetwyler(1000, 35, 1000)
    assert excel.enter("C1", "=GP_WHY(B1)") == str(raised.value)
    excel.put("A1", -1)
    assert excel.value("C1").endswith("but is -1.")
    excel.put("A1", 0.5)
    assert excel.value("C1") == ""


def test_why_explains_each_cell_of_a_spill_with_one_more_call(excel):
    excel.put("A1", [[-1], [1000], ["x"]])
    excel.enter("B1", "=GP_DAETWYLER(A1:A3,0.5,1000)")
    first, second, third = excel.enter("C1", "=GP_WHY(B1:B3)")
    assert (first, second) == (["N must be at least 0, but is -1."], [""])
    assert [excel.enter("D3", "=GP_WHY(B3)")] == third
    assert '"x"' in third[0]
    assert excel.windows.calls == ["GP_DAETWYLER", "GP_WHY"]


@pytest.mark.parametrize(
    "formula",
    [
        "=GP_DAETWYLER(1000,0.5,GP_ME_STAM(-7,1,30))",
        "=GP_ME_STAM(-7,1,30)+GP_DAETWYLER(1000,0.5,1000)",
        "=SUM(GP_ME_STAM({100;-7},1,30))",
    ],
)
def test_why_finds_the_cause_inside_a_longer_formula(excel, formula):
    excel.enter("A1", formula)
    assert re.fullmatch(r"Ne must be .* -7\.", excel.enter("B1", "=GP_WHY(A1)"))


def test_why_takes_a_call_or_a_name_in_place_of_a_cell(excel):
    sentence = "Me must be above 0, but is 0."
    assert excel.enter("A1", "=GP_WHY(GP_DAETWYLER(1000,0.5,0))") == sentence
    assert excel.enter("A2", '=GP_WHY("daetwyler",1000,0.5,0)') == sentence
    assert excel.enter("A3", "=GP_WHY(GP_DAETWYLER(1000,0.5,1))") == ""


def test_why_never_gives_another_calls_sentence(excel):
    excel.enter("A1", "=SUM(GP_DAETWYLER({-1;-2},0.5,1000))")
    excel.enter("A2", "=1/0")
    assert excel.enter("B2", "=GP_WHY(A2)").startswith("The add-in has not")
    excel.enter("A1", "=NA()")
    assert excel.enter("B1", "=GP_WHY(A1)").startswith("The add-in has not")


def test_solve_takes_cells_and_why_gives_the_best_reachable_value(excel):
    excel.put("A1", [[0.5, 0.5], [0.9, 3000]])
    found = excel.enter("D1", '=GP_SOLVE("goddard2011","N",A1:A2,B1,1000,B2)')
    assert found == [[pytest.approx(4000 / 3)], [NUM]]
    assert "3,000 markers, accuracy cannot pass 0.87" in excel.enter("E2", "=GP_WHY(D2)")
    assert excel.enter("F1", '=GP_SOLVE("selection_intensity","p",0)') == 1
    skipping = '=GP_SOLVE("lr_reliability","var_g",2,{1;2;3},{1;2;3},,0.5)'
    assert excel.enter("F2", skipping) == pytest.approx(1)


def test_the_catalogue_spills(excel):
    assert len(excel.enter("A1", "=GP_LIST()")) == len(functions()) + 1
    for name in gp.formulas:
        assert excel.enter("H1", f'=GP_HELP("{name}")')[0][0].startswith(f"GP_{name.upper()}(")


def test_starting_excel_describes_every_function_under_one_category(excel):
    excel.start()
    assert list(excel.wizard) == [f"'gpformulas.xlam'!{each.name}" for each in functions()]
    assert {entry["category"] for entry in excel.wizard.values()} == {"Genomic prediction"}
    daetwyler = excel.wizard["'gpformulas.xlam'!GP_DAETWYLER"]
    assert daetwyler["summary"] == gp.formulas["daetwyler"].summary
    assert daetwyler["arguments"][1] == "Heritability of one record. Between 0 and 1."
    assert excel.addin.vba_get("IsAddin") is True
    assert excel.windows.commands == []


def test_the_addin_is_hidden_and_saved_again_even_if_describing_fails(excel):
    excel.wizard = RefusingWizard()
    excel.start()
    assert (excel.addin.vba_get("IsAddin"), excel.addin.vba_get("Saved")) == (True, True)


def test_the_command_names_one_interpreter_whatever_the_workbook_says(tmp_path):
    excel = Excel(build_addin(tmp_path, MACHINE))
    excel.book.name = "x;%TEMP%;$(y).xlsx"
    excel.book.sheets_[0].vba_set("Name", "xlwings.conf")
    excel.put("A1", [["Interpreter_Win", "other.exe"], ["PYTHONPATH", "."]])
    assert excel.enter("D1", "=GP_DAETWYLER(1000,0.5,1000)") == R
    assert excel.windows.folders[0] == rf"{VENV}\Scripts"
    assert excel.windows.commands == [f"{MACHINE.command} 0"]
    assert re.fullmatch(r'"\.\\python.exe" -E -P -S -c "[ !#-~]*"', MACHINE.command)
    assert excel.windows.loaded == [rf"{VENV}\xlwings64-{MACHINE.xlwings_version}.dll"]


def test_a_cell_can_reach_nothing_but_the_gp_functions(excel):
    modules = [each.parsed for each in excel.app.interpreter.modules.values()]
    standard = {each.name: each for each in modules if each.kind == "standard"}
    assert set(standard) == {"Functions", "Callbacks", "StandIn"}
    ordinary = standard["Functions"]
    assert {each.kind.lower() for each in standard["Callbacks"].procedures} == {"sub"}
    assert [each.name for each in ordinary.procedures] == [each.name for each in functions()]


def test_a_python_that_does_not_start_is_tried_once_and_again_later(excel):
    noon = datetime(2030, 1, 1, 12)
    excel.app.freeze_clock(noon)
    excel.windows.start_fault = "Could not create Python process."
    assert [excel.enter(cell, "=GP_ME_STAM(1,1,1)") for cell in ("A1", "A2")] == [NA, NA]
    assert "excel doctor. Could not create" in excel.enter("B2", "=GP_WHY(A2)")
    assert len(excel.windows.commands) == 1
    excel.windows.start_fault = ""
    excel.app.freeze_clock(noon + timedelta(minutes=1))
    excel.recalculate()
    assert (excel.value("A2"), excel.value("B2")) == (4, "")


def test_a_python_that_dies_is_replaced_but_a_call_that_kills_it_is_given_up(addin):
    excel = Excel(addin)
    excel.windows.deaths_to_come = 1
    assert excel.enter("A1", "=GP_ME_STAM(1,1,1)") == 4
    excel.windows.deaths_to_come = 9
    assert [excel.enter(cell, "=GP_ME_STAM(1,1,1)") for cell in ("A2", "A3")] == [NA, NA]
    assert "stopped twice" in excel.enter("B3", "=GP_WHY(A3)")
    assert len(excel.windows.commands) == 3


def test_an_exception_in_python_costs_one_cell_and_no_restart(addin, monkeypatch):
    excel = Excel(addin)
    excel.enter("A1", "=GP_ME_STAM(1,1,1)")
    monkeypatch.delattr("gpformulas_excel.udfs.GP_DAETWYLER")
    assert excel.enter("A2", "=GP_DAETWYLER(1000,0.5,1000)") == NA
    assert excel.enter("A3", "=GP_ME_STAM(1,1,1)") == 4
    assert len(excel.windows.commands) == 1


def test_a_missing_dll_is_never_looked_for_elsewhere(excel):
    excel.windows.has_dll = False
    assert excel.enter("A1", "=GP_ME_STAM(1,1,1)") == NA
    assert "could not load" in excel.enter("B1", "=GP_WHY(A1)")
    assert excel.windows.commands == []


def test_the_vba_passes_its_linter(addin):
    command = [sys.executable, "-X", "utf8", "-m", "pyvbaanalysis", addin]
    linted = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert linted.returncode == 0, linted.stdout


def test_the_file_is_a_sound_project_with_private_classes(addin):
    with ExcelFile(addin) as file:
        assert file.validate() == []
        assert "VB_Exposed = False" in file.get_module("PythonServer")


@given(st.text(st.sampled_from("\"' _&:\n\r\\$x²“李😀"), max_size=260) | st.text(max_size=260))
def test_any_text_stays_text(text):
    app = ExcelApplication()
    app.add_module(f"Function Echo()\nEcho = {sources.literal(text)}\nEnd Function")
    assert app.run("Echo").encode("utf-16", "surrogatepass") == text.encode("utf-16")


def test_the_largest_formula_keeps_within_vbas_limits(tmp_path):
    inputs = [VbaArgument(f"a{number}".ljust(60, "x"), "²" * 400, True) for number in range(20)]
    wordy = Function("GP_" + "X" * 60, '"' * 300 + "\nEnd Sub", print, inputs)
    modules = sources.modules([*functions(), wordy], MACHINE)
    for source in modules.values():
        assert source.isascii()
        assert max(map(len, source.splitlines())) <= 1023
        assert not re.search(r"(.* _\n){25}", source)
    package.write(tmp_path / "gpformulas.xlam", modules, ribbon.custom_ui([wordy]))
    excel = Excel(tmp_path / "gpformulas.xlam")
    excel.start()
    entry = excel.wizard[f"'gpformulas.xlam'!{wordy.name}"]
    assert entry["summary"] == '"' * 254 + "…"
    assert entry["arguments"] == ["²" * 254 + "…"] * 20
