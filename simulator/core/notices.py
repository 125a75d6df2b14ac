"""Word to the user about what is going on. It goes to stderr, so results stay clean."""

import sys
from functools import cache


def notice(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


notice_once = cache(notice)
