"""The command group, and the one place where errors become messages and exit statuses.

A command's module imports only click until it runs, so `--help` is instant.
"""

import os
import sys
from contextlib import suppress
from typing import NoReturn

import click

from simulator.cli import batches, coaching, looking_up
from simulator.cli.printing import INTERRUPTED, prepare_streams
from simulator.core.notation.errors import InputError, UpcardError, match_name, notice

FAILED = 1
BAD_INPUT = 2
COMMANDS = {
    str(command.name): command
    for command in (
        *(batches.simulate, batches.compare, batches.tournament, batches.sweep, batches.variants),
        *(
            batches.design,
            batches.tune,
            batches.learn,
            coaching.advise,
            coaching.play,
            coaching.review,
            coaching.serve,
        ),
        *(batches.guide, batches.explain, looking_up.replay, looking_up.report, looking_up.rules),
        looking_up.strategies,
    )
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in COMMANDS:  # The shell is completing a word.
            return None
        return COMMANDS[match_name(cmd_name, COMMANDS, "command")]


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="upcard")
def upcard() -> None:
    """Play millions of games of Palace and 500 Rummy, to find out what works.

    GAME is palace or rummy. Start with: upcard simulate palace
    """


def run(arguments: list[str] | None = None) -> int:
    """Carry out a command line, and return the exit status."""
    try:
        return int(upcard.main(arguments, "upcard", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        message = " ".join(error.format_message().split())
        if message.startswith("Got unexpected extra argument"):
            context = getattr(error, "ctx", None)
            seated = context and any(option.name == "seats" for option in context.command.params)
            message += "; put quotes round a value that has spaces"
            message += ", and --seat before each strategy" if seated else ""
        return _fail(message, BAD_INPUT)
    except UpcardError as error:
        return _fail(str(error), BAD_INPUT if isinstance(error, InputError) else FAILED)
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except OSError as error:
        return _fail(str(error), FAILED)
    except MemoryError:
        return _fail("out of memory; give a smaller --threads, or allow more memory", FAILED)


def _fail(message: str, status: int) -> int:
    notice(f"Error: {message}")
    return status


def main() -> NoReturn:
    # NumPy's BLAS would start a thread a core, which takes time and which nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Its own holds on to tens of MB.
    # The steps of `learn` are too small to gain by more threads or by a graphics card.
    os.environ.setdefault("PJRT_NPROC", "1")
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    prepare_streams()
    status = run()
    if status:
        # Abandoned threads may still be in machine code, which a tidy shutdown would unload.
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        os._exit(status)
    sys.exit(status)
