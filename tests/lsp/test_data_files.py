import pytest

from lsp.editor import EVERYWHERE, FACTS, RULES, SECOND_PRODUCER, until


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "facts é.pl"
    path.write_text(FACTS)
    return path


@pytest.fixture
async def program(editor, data):
    tab = editor.open(RULES + f":- consult('{data.name}').\n")
    assert await tab.verdict() == "undetermined"
    return tab


async def test_a_change_on_disk_reaches_the_program(program, data):
    data.write_text(FACTS + SECOND_PRODUCER)
    await program.reaches("verified")
    await program.shows(2, EVERYWHERE)


async def test_a_missing_file_blocks_until_it_is_back(program, data):
    data.unlink()
    await program.reaches("blocked")
    assert any(data.name in diagnostic.message for diagnostic in program.diagnostics)
    data.write_text(FACTS)
    await program.reaches("undetermined")


async def test_an_open_buffer_counts_until_it_is_closed(editor, program, data):
    tab = editor.open(FACTS, data.name)
    tab.append(SECOND_PRODUCER)
    await program.reaches("verified")
    tab.close()
    await program.reaches("undetermined")
    assert (await program.labels())[2] == "undetermined"


async def test_a_library_says_that_it_is_judged_alone_while_a_program_reads_it(editor):
    library = editor.open(RULES, "rules.pl")
    main = editor.open(":- consult(rules).\n" + FACTS, "main.pl")
    assert await main.verdict() == "undetermined"
    await library.verdict()
    verdict, reader, *_ = await library.titles()
    assert verdict.endswith("judged alone")
    assert "main.pl" in reader
    assert "main.pl" in await library.hover(2, 0)

    library.append(SECOND_PRODUCER)
    await main.reaches("verified")
    main.close()
    assert "alone" not in (await library.titles())[0]


async def test_a_closed_program_in_the_folder_above_counts_as_a_reader(editor):
    (editor.folder / "lib").mkdir()
    (editor.folder / "main.pl").write_text(":- consult('lib/rules').\n")
    (editor.folder / "other.pl").write_text("% rules\n:- consult(rules).\n")
    library = editor.open(RULES, "lib/rules.pl")
    await library.verdict()
    assert [title for title in await library.titles() if ".pl" in title] == [
        "Open main.pl, which reads it"
    ]


async def test_a_fault_in_a_data_file_is_shown_there_once(editor, program, data):
    data.write_text(FACTS + "prod(c3,.\n")
    await program.reaches("blocked")
    [error] = editor.client.diagnostics[data.as_uri()]
    assert (error.code, error.range.start.line) == ("syntax-error", 1)

    tab = editor.open(data.read_text(), data.name)
    await tab.verdict()
    await program.verdict()
    assert tab.codes == ["syntax-error"]

    tab.close()
    program.close()
    await until(lambda: not tab.diagnostics)
