"""Runs a user's script as __main__, and tells its worker where it failed."""

import os
import sys

SCRIPT = "script.py"


def report(failure: BaseException, source: str) -> None:
    import linecache
    import traceback

    import millrace_calls

    linecache.cache[SCRIPT] = (len(source), None, source.splitlines(keepends=True), SCRIPT)
    shown = traceback.TracebackException.from_exception(failure)
    own_lines = [frame.lineno for frame in shown.stack if frame.filename == SCRIPT]
    if isinstance(failure, SyntaxError) and failure.filename == SCRIPT:
        own_lines.append(failure.lineno)
    kit = os.path.dirname(__file__)
    shown.stack[:] = [frame for frame in shown.stack if not frame.filename.startswith(kit)]
    sys.stderr.writelines(shown.format())

    words = failure.msg if isinstance(failure, SyntaxError) else str(failure)
    kind = "" if isinstance(failure, millrace_calls.Error) else type(failure).__name__
    message = ": ".join(part for part in (kind, words) if part)
    millrace_calls.call(
        "fail",
        message=message[:2000].replace("\0", "").encode(errors="replace").decode(),
        line=own_lines[-1] if own_lines else None,
        out_of_memory=isinstance(failure, MemoryError),
    )


def main() -> int:
    path = os.path.join(os.path.dirname(__file__), "script")
    with open(path, encoding="utf-8-sig") as file:
        source = file.read()
    script = type(sys)("__main__")
    # A process that multiprocessing spawns runs this file again, and inherits the variable.
    script.__file__ = sys.argv[0] = path
    os.environ["MILLRACE_PROCESS"] = str(os.getpid())
    sys.modules["__launcher__"], sys.modules["__main__"] = sys.modules["__main__"], script
    try:
        exec(compile(source, SCRIPT, "exec"), vars(script))
    except BaseException as failure:
        if isinstance(failure, SystemExit) and not failure.code:
            return 0
        report(failure, source)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
