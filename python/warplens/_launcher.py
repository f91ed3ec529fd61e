"""Does what the command, which is written in Rust (src/command), asks of the machine."""

import os
import stat
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._engine import Held, shared
from ._errors import WarplensError
from ._server import Server

BUILT = Path(__file__).with_name("built")
KEPT_CHARACTERS = 4096

Reply = dict[str, object]


def run_task(task: Held, read_run: Callable[[dict[str, Any]], Reply]) -> int:
    """Runs it to its end, and returns its exit code. `read_run` carries out the call `open`."""
    with ExitStack() as cleanup:
        launcher, reply = Launcher(cleanup), None
        while True:
            [(name, arguments)] = shared.call("command", "resume", command=task.handle, reply=reply).items()
            if name == "exit":
                return int(arguments["code"])
            try:
                reply = read_run(arguments) if name == "open" else launcher.perform(name, arguments)
            except WarplensError as error:
                if error.code == "crashed":
                    raise
                reply = {"failed": {"code": error.code, "message": str(error)}}
            except OSError as error:
                reply = {"failed": {"message": str(error)}}


class Launcher:
    """Has a method for each call in src/command/host.rs, which says what it must do."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        server = Server()
        self.listen, self.next_visit = server.listen, server.next_visit
        self.respond = lambda **response: server.respond(response)

    def perform(self, name: str, arguments: dict[str, Any]) -> Reply:
        result = getattr(self, name)(**arguments)
        return {"bytes" if isinstance(result, bytes) else "value": result}

    def print(self, text: str) -> None:
        try:
            sys.stdout.buffer.write(text.encode())
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            # Otherwise Python flushes again as it exits, and changes the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def warn(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def is_terminal(self) -> bool:
        return sys.stdout.isatty()

    def look(self, path: str) -> dict[str, object] | None:
        if not os.path.exists(path):
            return None
        entry = os.stat(path)
        is_folder = stat.S_ISDIR(entry.st_mode)
        return {
            "absolute_path": os.path.abspath(path),
            "real_path": os.path.realpath(path),
            "size": entry.st_size if stat.S_ISREG(entry.st_mode) else None,
            "children": [(name, os.path.join(path, name)) for name in os.listdir(path)] if is_folder else None,
        }

    def read(self, path: str) -> bytes:
        return Path(path).read_bytes()

    def add_catalogue(self, file: bytes) -> None:
        shared.load_catalogue(file)

    def find_program(self, name: str) -> str | None:
        # Not `shutil.which`, which on Windows also looks in the working folder.
        file = f"{name}.exe" if os.name == "nt" else name
        paths = (os.path.join(folder, file) for folder in os.get_exec_path() if os.path.isabs(folder))
        return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)

    def run_program(self, path: str, args: list[str]) -> dict[str, object]:
        result = subprocess.run(
            [path, *args], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
        )
        output = result.stdout.decode(errors="replace")[-KEPT_CHARACTERS:]
        return {"is_success": result.returncode == 0, "output": output}

    def temporary_path(self, name: str) -> str:
        return os.path.join(self._cleanup.enter_context(TemporaryDirectory(prefix="warplens-")), name)

    def built_folder(self, name: str) -> str | None:
        return str(BUILT / name) if (BUILT / name).is_dir() else None
