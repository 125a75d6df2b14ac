"""Judge the JSON replay on standard input."""

import json
import sys

from tests.referee.transcript import Disagreement
from tests.referee.trials import judge

if __name__ == "__main__":
    try:
        judge(json.load(sys.stdin.buffer))
    except json.JSONDecodeError as error:
        sys.exit(f"The input is not JSON ({error}); pipe in `upcard replay ... --format json`.")
    except Disagreement as error:
        sys.exit(f"The referee disagrees: {error}")
    print("The referee agrees.")
