import pytest

from lsp.editor import TRADE, Editor


@pytest.fixture
def encoding():
    return "utf-16"


@pytest.fixture
async def editor(tmp_path, encoding):
    editor = Editor(tmp_path)
    await editor.start(encoding)
    yield editor
    await editor.stop()


@pytest.fixture
async def trade(editor):
    tab = editor.open(TRADE)
    await tab.verdict()
    return tab
