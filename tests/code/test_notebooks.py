import json

import pytest
from tests.code.samples import read, shapes

from killick.base.errors import KillickError

SETUP = "%matplotlib inline\n!pip install 'pandas\nfrom sizes import SHARE\nfiles = !ls"
SPLIT = '''def split(rows, label="é\\t😀"):
    note = """a
%s b"""
    rest = (len(rows)
%len(note))
    !echo started
    return rows[: int(len(rows) * 0.8)], SHARE'''


def notebook(*sources, output="0.8", is_split=True, language="python", **layout):
    def cell(kind, source):
        outputs = [{"output_type": "stream", "text": [output], "source": "def shown(): pass"}]
        lines = source.splitlines(keepends=True) if is_split else source
        return {"cell_type": kind, "metadata": {}, "outputs": outputs, "source": lines}

    cells = [cell("markdown", "def prose(): pass"), *(cell("code", each) for each in sources)]
    content = {"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4}
    return json.dumps(content, **{"indent": 1, "ensure_ascii": False} | layout)


SAVED = {
    "Jupyter": notebook(SETUP, SPLIT).encode(),
    "Colab": notebook(SETUP, SPLIT, indent=2, ensure_ascii=True).encode(),
    "Kaggle": notebook(SETUP, SPLIT, indent=None, is_split=False).encode(),
    "Windows": notebook(SETUP, SPLIT.replace("\n", "\r\n"))
    .replace("\n", "\r\n")
    .encode("utf-8-sig"),
    "PowerShell": notebook(SETUP, SPLIT).encode("utf-16"),
    "run again": notebook(SETUP, "x = 1", SPLIT, output="A" * 5 * 2**20).encode(),
}


@pytest.fixture
def share(repo):
    repo.write("sizes.py", "SHARE = 0.25\n")
    repo.write("train.ipynb", SAVED["Jupyter"])
    return repo.remember("`split` keeps 0.8 of the rows")


def test_only_code_cells_declare_and_magics_are_no_errors():
    cells = SETUP, "%%bash\nshell=1", "%%time\ntimed = 1\nsplit?", SPLIT
    source = read("a.ipynb", notebook(*cells))
    assert (list(source.symbols), source.errors) == (["files", "timed", "split"], [])


def test_a_function_has_the_shape_that_it_would_have_in_a_module():
    code = SPLIT.replace("    !echo started\n", "")
    assert shapes(read("a.ipynb", notebook(code))) == shapes(read("a.py", code))


@pytest.mark.parametrize("tool", SAVED)
def test_how_it_was_saved_makes_no_difference(repo, share, tool):
    repo.write("train.ipynb", SAVED[tool])
    assert repo.check(share).is_verified


@pytest.mark.parametrize("tool", ["Jupyter", "Colab", "Kaggle"])
def test_a_lost_pin_points_into_the_file_and_its_card_shows_plain_code(repo, share, tool):
    repo.write("train.ipynb", SAVED[tool].replace(b"* 0.8", b"* 0.5"))
    verdict = repo.check(share)
    span = verdict.anchors[0].blame.span
    line = repo.read("train.ipynb").split("\n")[span.start.line].encode()
    assert (verdict.state, line[span.start.column : span.end.column]) == ("stale", b"0.5")
    assert "\n+    return rows[: int(len(rows) * 0.5)], SHARE" in verdict.changes[0].diff


@pytest.mark.parametrize(
    ("path", "old", "new"), [("sizes.py", "0.25", "0.3"), ("train.ipynb", "echo", "rm")]
)
def test_a_module_that_it_imports_and_a_shell_line_are_sealed(repo, share, path, old, new):
    repo.edit(path, old, new)
    assert repo.check(share).edited


def test_a_pattern_narrows_a_function_in_a_cell(repo):
    repo.write("a.ipynb", notebook('def fit(x):\n    log("start")\n    x.train(epochs=12)\n'))
    memory = repo.remember("It trains for 12 epochs", r"contains:a.ipynb::x\.train")
    repo.edit("a.ipynb", "start", "go")
    assert repo.check(memory).is_verified
    repo.edit("a.ipynb", "=12", "=20")
    assert repo.check(memory).state == "stale"


def test_a_broken_cell_leaves_the_others_alone(repo, share):
    repo.write("train.ipynb", notebook(SETUP, "model = fit(", SPLIT).encode())
    assert repo.check(share).is_verified


@pytest.mark.parametrize("content", ["", "<<<<<<< HEAD\n", '{"cells": [{"source": "def split'])
def test_a_file_that_is_no_json_is_said_to_be_none(repo, content):
    repo.write("a.ipynb", content)
    with pytest.raises(KillickError, match="not a notebook in valid JSON"):
        repo.remember("It splits", "symbol:a.ipynb::split")


@pytest.mark.parametrize(
    "content", ["[]", "3", '{"cells": 3}', '{"cells": [3, {"cell_type": "code", "source": null}]}']
)
def test_other_json_declares_nothing(content):
    assert read("a.ipynb", content).symbols == {}


def test_other_kernels_and_format_3():
    in_r = notebook("total <- function(x) {\n  x\n}", language="R")
    old = '{"worksheets": [{"cells": [{"cell_type": "code", "input": ["total = 1"]}]}]}'
    assert [list(read("a.ipynb", each).symbols) for each in (in_r, old)] == [["total"]] * 2


def test_a_card_masks_a_secret_that_the_file_has_in_escaped_quotes(repo):
    code = 'def connect():\n    password = "hunter2hunter2Xy9"\n    return dial(password, 3)\n'
    repo.write("a.ipynb", notebook(code))
    memory = repo.remember("It dials", "symbol:a.ipynb::connect")
    repo.edit("a.ipynb", "dial", "ring")
    assert "hunter2" not in repo.check(memory).changes[0].diff


def test_the_editor_marks_the_value_in_the_file(repo, share, start_editor):
    editor = start_editor()
    editor.open("train.ipynb")
    assert "keeps 0" in editor.hover("train.ipynb", "split(rows")
    editor.replace("train.ipynb", "* 0.8", "* 0.5")
    editor.wait(lambda: editor.diagnostics("train.ipynb"))
    assert editor.diagnostics("train.ipynb")[0]["range"] == editor.range_of("train.ipynb", "0.5")
    file = share.memory.file
    editor.open(file)
    assert '\n    note = """a\n' in editor.hover(file, "train.ipynb::split")
