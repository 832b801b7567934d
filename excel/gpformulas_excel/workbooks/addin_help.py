"""`template help`: what the ribbon's Help opens."""

from gpformulas.registry import formulas
from gpformulas_excel.addin import ribbon
from gpformulas_excel.layout import Area, Book
from gpformulas_excel.worksheet.catalogue import functions

_CELLS = {
    "A formula": "=GP_DAETWYLER(1000,0.5,1000). A range in place of a number gives a range.",
    "A study": (
        '=GP_AUDIT("partial",A1:B900,"whole",D1:E900,"focal",G1:G200) spills its table. Each '
        "setting follows its name, and data are cells with their headers, never files."
    ),
    "An error": "=GP_WHY(D2) gives the reason for the error in D2.",
    "#N/A everywhere": "Python did not start. Double-click the set-up script again: it says why.",
}


def fill(book: Book) -> None:
    page = _page(book, "Help", "gpformulas in Excel")
    page.heading("The gpformulas tab")
    for controls in ribbon.groups([]).values():
        for control in controls:
            page.fact(control.label, control.help)
    page.heading("In a cell")
    for label, text in _CELLS.items():
        page.fact(label, text)

    page = _page(book, "Studies", "Studies and their settings")
    for study in formulas.offered("studies").values():
        page.heading(study.name)
        page.text(study.question)
        for setting in study.settings.values():
            if not setting.is_destination:
                page.fact(setting.label, setting.help)

    page = _page(book, "Functions", "Functions")
    page.text('=GP_HELP("daetwyler") tells more of any one.', "note")
    for function in functions():
        page.fact(function.name, function.summary)


def _page(book: Book, name: str, title: str) -> Area:
    page = book.sheet(name, [30, 84], landscape=False)
    page.title(title)
    return page
