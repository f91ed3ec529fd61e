"""The `warplens` command."""

import signal
import sys

from ._engine import Held, shared
from ._errors import WarplensError
from ._launcher import run_task
from ._runs import RunReader

CRASHED = 2
# A shell adds this to the number of the signal that ended a program.
SIGNALLED = 128


def main() -> int:
    # As an exception, a signal lets the command remove its temporary files.
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) != signal.SIG_IGN:
            signal.signal(signal.Signals[name], lambda number, _: sys.exit(SIGNALLED + number))
    try:
        command = Held(shared.call("command", "start", args=sys.argv[1:]))
        return run_task(command, lambda call: {"profile": RunReader().read(call)})
    except WarplensError as error:
        print(f"warplens: {error}", file=sys.stderr)
        return CRASHED


if __name__ == "__main__":
    sys.exit(main())
