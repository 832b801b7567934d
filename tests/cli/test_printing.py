import sys

from gpformulas.cli.printing import print_table


def test_text_stands_left_and_numbers_right_whatever_the_letters_width(capsys):
    print_table({"id": ["和牛", "007", None], "value": [1.5, None, 1234.56789]})
    assert capsys.readouterr().out.splitlines() == [
        "id       value",
        "──────────────",
        "和牛       1.5",
        "007",
        "      1234.568",
    ]


def test_only_prose_wraps_in_a_narrow_terminal(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_table({"says": ["many words " * 5], "n": [123456789012]})
    assert capsys.readouterr().out.splitlines()[2:] == [
        "many words many words many words  123456789012",
        "many words many words",
    ]
