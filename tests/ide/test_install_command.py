import shlex

from causelog.ide.comparison_libraries import REQUIREMENTS, Interpreter, remedy
from causelog.prose import plain


def test_powershell_calls_a_quoted_path():
    python = Interpreter(r"C:\Users\O'Hara $x\python.exe", True, False, "")
    command = remedy("", python).command
    assert command.startswith(r"& 'C:\Users\O''Hara $x\python.exe' -m pip install ")


def test_an_externally_managed_python_gets_an_environment():
    reason, command = remedy("", Interpreter("/usr/bin/python3", False, True, "/home/a b"))
    create, install = map(shlex.split, command.split("; "))
    assert create == ["/usr/bin/python3", "-m", "venv", "/home/a b/causelog-python"]
    assert install == [f"{create[-1]}/bin/python", "-m", "pip", "install", *REQUIREMENTS]
    assert install[0] in plain(reason)
