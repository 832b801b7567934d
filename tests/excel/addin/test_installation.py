"""`gpformulas excel` on a stand-in for Windows: a home folder, a venv, the DLLs and pywin32."""

import json
import os
import site
import subprocess
import sys
import sysconfig
import venv
from dataclasses import replace
from pathlib import Path

import pytest

from gpformulas_excel.addin import doctor, restrictions
from gpformulas_excel.addin.doctor import addin_finding
from gpformulas_excel.addin.machine import Machine
from support import commands
from support.addin import Excel

PLUGIN = '''
import gpformulas as gp
from gpformulas.parameters import Heritability

@gp.formula(family="population")
def doubled(Me: Heritability, me: Heritability) -> Heritability:
    """Twice the "product": h² × h²."""
    return 2 * Me * me

@gp.hookimpl
def register_formulas():
    return [doubled]
'''


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """A function that sets what differs from a sound machine, and returns the machine."""
    environment = tmp_path / "Zoë's venv"
    venv.create(environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    packages = Path(paths["purelib"])
    shared = "".join(f"import site; site.addsitedir({each!a})\n" for each in site.getsitepackages())
    (packages / "shared.pth").write_text(shared, "ascii")
    if sys.platform != "win32":
        (packages / "win32com").mkdir()
        for module in ("pywintypes", "pythoncom", "win32com/client"):
            (packages / f"{module}.py").touch()
    # These DLLs are empty files. tests/windows has the real call.
    monkeypatch.setattr(doctor, "call_finding", lambda _: doctor.Diagnosis("call", ""))
    monkeypatch.setenv("APPDATA", str(tmp_path / "home" / "AppData" / "Roaming"))
    sound = replace(
        Machine.current(),
        platform="win32",
        python=Path(paths["scripts"]) / Path(sys.executable).name,
        code_page="cp1252",
        dll_folder=environment,
    )
    sound.app_data.mkdir(parents=True)
    for bits in (32, 64):
        sound.dll(bits).touch()

    def become(**changes):
        monkeypatch.setattr(Machine, "current", lambda: replace(sound, **changes))
        return Machine.current()

    become()
    return become


@pytest.fixture
def quick(monkeypatch):
    """For tests of files alone, skip starting the interpreter."""
    monkeypatch.setattr("gpformulas_excel.addin.doctor.prerequisites", lambda machine: [])


def run(*words):
    return commands.run("excel", *words)


def broken_links():
    result = run("doctor", "--json")
    rows = json.loads(result.stdout)["table"]
    assert result.exit_code == any(not row["ok"] for row in rows)
    return {row["link"]: f"{row['found']} {row['advice']}" for row in rows if not row["ok"]}


def everything_in(folder):
    return sorted(folder.rglob("*"))


def test_install_leaves_a_working_addin_in_xlstart_and_remove_undoes_it(windows):
    machine = windows()
    assert "gpformulas excel install" in broken_links()["add-in"]
    assert run("install").exit_code == 0
    addin = machine.app_data / "Microsoft/Excel/XLSTART/gpformulas.xlam"
    assert [path for path in everything_in(machine.app_data) if path.is_file()] == [addin]
    excel = Excel(addin)
    assert excel.enter("A1", "=GP_DAETWYLER(1000,0.5,1000)") == pytest.approx(0.577350269)
    assert excel.windows.folders[0] == str(machine.python.parent)
    assert broken_links() == {}
    assert run("remove").exit_code == 0
    assert everything_in(machine.app_data) == []
    assert "not installed" in run("remove").stdout


@pytest.mark.usefixtures("quick")
@pytest.mark.parametrize("folder", ["Microsoft", "Microsoft/Excel/XLSTART"])
def test_remove_after_two_installs_keeps_what_was_there(windows, folder):
    machine = windows()
    (machine.app_data / folder).mkdir(parents=True)
    before = everything_in(machine.app_data)
    assert [run(word).exit_code for word in ("install", "install", "remove")] == [0, 0, 0]
    assert everything_in(machine.app_data) == before


@pytest.mark.usefixtures("quick")
def test_remove_keeps_a_folder_that_has_gained_files(windows):
    personal = windows().addin.with_name("PERSONAL.XLSB")
    run("install")
    personal.touch()
    run("remove")
    assert everything_in(personal.parent) == [personal]


@pytest.mark.usefixtures("quick")
def test_a_file_that_is_not_ours_is_replaced_only_by_force(windows):
    addin = windows().addin
    addin.parent.mkdir(parents=True)
    addin.write_bytes(b"someone else's")
    assert [run(word).exit_code for word in ("install", "remove")] == [2, 2]
    assert addin.read_bytes() == b"someone else's"
    assert run("install", "--force").exit_code == run("remove").exit_code == 0


@pytest.mark.usefixtures("quick")
def test_an_addin_that_excel_holds_open_is_left_whole(windows, monkeypatch):
    addin = windows().addin
    run("install")
    before, unlink = addin.read_bytes(), Path.unlink

    def locked(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr(Path, "unlink", lambda p, **k: locked() if p == addin else unlink(p, **k))
    for word in ("install", "remove"):
        assert "close" in run(word).stderr.lower()
    assert everything_in(addin.parent) == [addin]
    assert addin.read_bytes() == before


@pytest.mark.parametrize(("platform", "words"), [("darwin", "a Mac"), ("linux", "Linux")])
def test_elsewhere_install_points_to_the_native_workbook(windows, platform, words):
    machine = windows(platform=platform)
    result = run("install")
    assert result.exit_code == 2
    assert words in result.stderr
    assert "gpformulas template functions" in result.stderr
    assert list(broken_links()) == ["platform"]
    assert everything_in(machine.app_data) == []


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"base_prefix": Path("Program Files/WindowsApps/Python.3.12")}, "Microsoft Store"),
        ({"xlwings_version": None}, "xlwings is not installed"),
        ({"xlwings_version": "0.37.99"}, "--force-reinstall --no-deps xlwings==0.37.99"),
    ],
)
def test_install_refuses_a_machine_where_no_cell_could_work(windows, changes, words):
    machine = windows(**changes)
    result = run("install")
    assert (result.exit_code, everything_in(machine.app_data)) == (2, [])
    assert words in result.stderr


def test_doctor_reports_every_broken_link_with_its_cure(windows):
    machine = windows()
    machine.dll(64).unlink()
    next(machine.dll_folder.rglob("shared.pth")).with_name("pywintypes.py").write_text(
        "raise ImportError('DLL load failed')", "ascii"
    )
    next(machine.dll_folder.rglob("shared.pth")).unlink()
    machine.addin.parent.mkdir(parents=True)
    machine.addin.touch()
    links = broken_links()
    assert list(links) == ["xlwings DLL", "pywin32", "functions", "add-in"]
    assert "DLL load failed" in links["pywin32"]
    assert "No module named 'gpformulas_excel'" in links["functions"]
    assert "install --force" in links["add-in"]


def test_doctor_reports_what_would_stop_excel_alone(windows, monkeypatch):
    monkeypatch.setattr(restrictions, "blocking_rules", lambda: ["Block children"])
    monkeypatch.setattr(restrictions, "has_store_excel", lambda: True)
    assert run("install").exit_code == 0
    links = broken_links()
    assert list(links) == ["Defender", "Excel"]
    assert "Block children" in links["Defender"]


def test_doctor_notices_another_interpreter_or_another_xlwings(windows, quick):
    run("install")
    assert addin_finding(windows()).ok
    assert "another Python" in addin_finding(windows(python=Path("other/python.exe"))).found
    assert "out of date" in addin_finding(windows(xlwings_version="0.37.99")).found


def test_a_new_plugin_dates_the_addin_and_works_after_install(windows, quick, tmp_path):
    machine = windows()
    run("install")
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plugins" / "mine.py").write_text(PLUGIN, "utf-8")
    script = """
from gpformulas_excel.addin import doctor, installation
from support.addin import Excel, Machine
import dataclasses, pathlib, sys
machine = dataclasses.replace(Machine.current(), platform="win32", python=pathlib.Path(sys.argv[1]))
machine = dataclasses.replace(machine, dll_folder=pathlib.Path(sys.argv[2]))
print(doctor.addin_finding(machine).found.partition(": ")[2])
print(Excel(installation.install(machine)).enter("A1", "=GP_DOUBLED(0.5,0.25)"))
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script, machine.python, machine.dll_folder],
        env=os.environ | {"GPFORMULAS_PLUGINS": str(tmp_path / "plugins")},
        cwd=Path(__file__).parents[2],
        encoding="ascii",
    )
    assert printed.splitlines() == ["it lacks GP_DOUBLED.", "0.25"]


def test_the_server_starts_xlwings_and_imports_nothing_from_excels_folder(windows, tmp_path):
    machine = windows(app_data=Path(r"C:\Ł $(x) O'Neil\😀"))
    mailed = tmp_path / "mailed"
    mailed.mkdir()
    for module in ("xlwings", "numpy", "gpformulas_excel", "sitecustomize"):
        (mailed / f"{module}.py").write_text("raise SystemExit('a mailed file ran')", "ascii")
    stand_in = """
def serve(class_id):
    import pandas
    print(class_id)
"""
    next(machine.dll_folder.rglob("shared.pth")).with_name("xlwings.py").write_text(
        stand_in, "ascii"
    )
    options, code = machine.command.replace("$(CLSID)", "{id}").split('"')[2:4]
    words = [*options.split(), code]
    printed = subprocess.check_output(
        [machine.python, *words], cwd=mailed, env=os.environ | {"PYTHONPATH": "."}, encoding="ascii"
    )
    assert printed == "{id}\n"


def test_the_dlls_are_found_where_pip_recorded_them(tmp_path, monkeypatch):
    record = tmp_path / "Python311" / "site-packages" / "xlwings-0.37.9.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: xlwings\nVersion: 0.37.9\n", "ascii")
    (record / "RECORD").write_text("../../xlwings64-0.37.9.dll,,\n", "ascii")
    (tmp_path / "xlwings64-0.37.9.dll").touch()
    monkeypatch.syspath_prepend(record.parent)
    assert Machine.current().dll(64) == tmp_path.resolve() / "xlwings64-0.37.9.dll"
