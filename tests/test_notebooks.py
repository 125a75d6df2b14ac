"""The notebooks run in a real kernel, use only the public API, and are committed tidy and small."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import simulator

pytestmark = pytest.mark.slow


ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
RESULTS = [path for path in ROOT.glob("results/*") if path.is_file() and path.suffix != ".md"]
SHARED = ROOT / "notebooks/findings.py"
MOST_BYTES = 10 * 10**6

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def pictures(text):
    return re.findall(r"!\[[^\]]*\]\(\.\./results/([^)]+)\)", text)


@pytest.fixture
def results_script(tmp_path):
    """Runs what scripts/results does, on the notebooks of a scratch checkout."""
    for folder in ("scripts", "notebooks"):
        (tmp_path / folder).mkdir()
    script = shutil.copy(ROOT / "scripts/_results.py", tmp_path / "scripts")

    def run(*names):
        env = os.environ | {"UPCARD_EFFORT": "0.0005"}
        command = [sys.executable, script, *names]
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    return run


@each_notebook
def test_it_runs_and_writes_the_files_that_are_committed(path, results_script, tmp_path):
    shutil.copy(path, tmp_path / "notebooks")
    shutil.copy(SHARED, tmp_path / "notebooks")
    outcome = results_script()
    assert outcome.returncode == 0, outcome.stderr
    written = {each.name for each in (tmp_path / "results").iterdir()}
    shown = pictures("".join(cell.source for cell in cells(path, "markdown")))
    assert set(shown) <= written <= {each.name for each in RESULTS}


def test_the_script_carries_on_after_a_notebook_that_failed(results_script, tmp_path):
    def write(name, code):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
        nbformat.write(notebook, tmp_path / "notebooks" / name)
        return tmp_path / "notebooks" / name

    write("1-sum.ipynb", "print(1 + 1)")
    before = write("2-ratio.ipynb", "1 / 0").read_bytes()
    failed = results_script()
    assert failed.returncode == 1
    assert "2-ratio.ipynb failed, and is unchanged" in failed.stderr
    assert (tmp_path / "notebooks/2-ratio.ipynb").read_bytes() == before

    mended = write("2-ratio.ipynb", "print(1 / 2)")
    assert results_script().stdout.startswith("1-sum: up to date\n2-ratio: done")
    assert cells(mended, "code")[0].outputs[0].text == "0.5\n"

    refused = results_script("9")
    assert refused.returncode == 2
    assert "there are 1-sum, 2-ratio" in refused.stderr


def private_names(source):
    public = {"simulator": simulator, "palace": simulator.palace, "rummy": simulator.rummy}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            owner = public.get(ast.unparse(node.value).removeprefix("simulator."))
            if re.match("_[^_]", node.attr) or (owner and node.attr not in owner.__all__):
                yield node.attr
        elif isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in (start + alias.name for alias in node.names):
                home, _, last = name.rpartition(".")
                owner = public.get(home.removeprefix("simulator."))
                is_ours = name.startswith(("simulator.", "upcard_strategies"))
                if is_ours and not (owner and last in owner.__all__):
                    yield name


@pytest.mark.parametrize(
    "source",
    [
        "run._totals",
        "simulator.core",
        "palace.state",
        "import simulator.runs.matches.match",
        "from simulator.palace import state",
        "from upcard_strategies.palace.play import lowest_play",
    ],
)
def test_a_private_name_is_noticed(source):
    assert list(private_names(source))


@each_notebook
def test_it_uses_only_the_public_api(path):
    sources = [SHARED.read_text("utf-8"), *(cell.source for cell in cells(path, "code"))]
    assert [name for source in sources for name in private_names(source)] == []


@each_notebook
def test_it_opens_with_a_picture_and_has_the_output_of_one_clean_run(path):
    assert pictures(cells(path, "markdown")[0].source)
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert [each for each in outputs if "traceback" in each or each.get("name") == "stderr"] == []
    assert f"{ROOT}/" not in json.dumps(outputs)


def test_the_findings_link_to_every_notebook_and_every_file_of_results():
    links = set(re.findall(r"\]\(([^)#]+)", (ROOT / "results/README.md").read_text("utf-8")))
    linked = {(ROOT / "results" / link).resolve() for link in links}
    assert [path.name for path in (*NOTEBOOKS, *RESULTS) if path.resolve() not in linked] == []
    assert [path for path in linked if not path.exists()] == []


def test_the_notebooks_and_results_stay_small():
    assert NOTEBOOKS
    assert sum(path.stat().st_size for path in (*NOTEBOOKS, *RESULTS)) < MOST_BYTES
