"""Runs the notebooks in place, each in a kernel of its own. They write results/."""

import hashlib
import os
import time
from pathlib import Path

import click
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def named(name: str) -> Path:
    wanted = Path(name).stem.lower()
    found = [path for path in NOTEBOOKS if wanted in (path.stem, *path.stem.split("-", 1))]
    if not found:
        names = ", ".join(path.stem for path in NOTEBOOKS)
        raise click.UsageError(f"there is no notebook '{name}'; there are {names}")
    return found[0]


def inputs(notebook: nbformat.NotebookNode) -> str:
    """A hash of all that a notebook's output depends on."""
    patterns = (
        "simulator/**/*.py",
        "strategies/*/*.py",
        "strategies/*/*.safetensors",
        "notebooks/*.py",
    )
    sources = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    parts = [os.environ.get("UPCARD_EFFORT", "1"), *cells, *map(Path.read_bytes, sources)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def is_litter(output: nbformat.NotebookNode) -> bool:
    """What a progress bar or the compiler left behind."""
    if output.output_type == "stream":
        return all(line.startswith("Compiling") for line in output.text.splitlines())
    return not any(output.data.values())


def execute(notebook: nbformat.NotebookNode, folder: Path) -> None:
    quiet = ["--Application.log_level=ERROR"]
    client = NotebookClient(
        notebook, kernel_name="python3", record_timing=False, extra_arguments=quiet
    )
    client.execute(cwd=folder)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not is_litter(output)]


def regenerate(path: Path, notebook: nbformat.NotebookNode) -> None:
    """The file is replaced only once every cell has run."""
    try:
        execute(notebook, path.parent)
    except (CellExecutionError, DeadKernelError) as error:
        raise click.ClickException(f"{path.name} failed, and is unchanged.\n{error}") from None
    draft = ROOT / "runs" / path.name
    nbformat.write(notebook, draft)
    draft.replace(path)


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    """Run the notebooks in place, which regenerates results/.

    All six take about an hour of CPU. NAMES picks some, as in `2` or `palace-in-play`.
    UPCARD_EFFORT=0.1 plays a tenth of the games.

    If it is stopped, the same command carries on: without NAMES it skips each notebook that has
    run since the code last changed.
    """
    paths = [named(name) for name in names] or NOTEBOOKS
    for folder in ("runs", "results"):
        (ROOT / folder).mkdir(exist_ok=True)
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        stamp, now, started = ROOT / "runs" / f"{path.stem}.done", inputs(notebook), time.time()
        click.echo(f"{path.stem}: ", nl=False)
        if not names and stamp.exists() and stamp.read_text() == now:
            click.echo("up to date")
            continue
        regenerate(path, notebook)
        stamp.write_text(now)
        click.echo(f"done in {time.time() - started:,.0f} s")


if __name__ == "__main__":
    main(prog_name="scripts/results")
