"""Loads the bot whose file is the first argument, and calls its `choose` for each state on standard input.

It is started for every game, so it imports little, and only what a fault needs is imported when there is one.
"""

import sys

# The bot's folder comes last, so that a bot named random.py does not hide a standard module from this file.
sys.path = [folder for folder in sys.path if folder] + [""]

import faulthandler
import json
import os
import random

PREFIX = "\x1eoxo "
FIELDS = ("row", "col", "choice")
ONLY_ITS_FILE = "A bot gets only its own file. To use more files, put them all in a folder, and give that as the bot."


def plain(value: object) -> object:
    """What stands in JSON for a value that JSON lacks, such as one of NumPy's numbers."""
    return getattr(value, "tolist", lambda: repr(value))()


def describe(error: BaseException) -> str:
    """Prints the traceback without this file's frames, and returns one line that says what happened and where."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != "<string>"]
    print("".join(report.format()), end="", file=sys.stderr)
    if isinstance(error, (ModuleNotFoundError, FileNotFoundError)):
        print(ONLY_ITS_FILE, file=sys.stderr)
    own = [frame for frame in report.stack if frame.filename.startswith((".", os.getcwd()))]
    places = [(frame.filename, frame.lineno) for frame in own]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places, message = [(error.filename, error.lineno)], error.msg
    where = f" ({os.path.basename(places[-1][0])}, line {places[-1][1]})" if places else ""
    return f"{type(error).__name__}{': ' if message else ''}{message[:120]}{where}"


def main(path: str) -> None:
    # The bot's `print` goes to standard error, and its `input` reads nothing.
    states, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = output = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)

    def reply(message: object) -> None:
        try:
            text = json.dumps(message, default=plain, allow_nan=False)
        except (TypeError, ValueError):
            text = ""
        if not 0 < len(text) < 4000:
            text = json.dumps({"answer": ascii(message)[11:200]})
        if not output.closed:
            output.flush()
        print(PREFIX + text, file=answers, flush=True)

    os.chdir(os.path.dirname(path))
    path = os.path.join(".", os.path.basename(path))
    # The modules of a bot with several files come first, as they do when Python runs it.
    if len(os.listdir()) > 1:
        sys.path.insert(0, "")

    try:
        bot = sys.modules["__bot__"] = type(sys)("__bot__")
        bot.__file__, sys.argv = os.path.abspath(path), [path]
        random.seed(0)
        untouched = random.getstate()
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), vars(bot))  # noqa: S102
        if not callable(getattr(bot, "choose", None)):
            return reply({"error": "it defines no function choose(state)"})
        # A bot that seeds or uses the generator as it loads keeps it to itself.
        is_seeded_here = random.getstate() == untouched
        reply("ready")
        for state in map(json.loads, states):
            if is_seeded_here:
                random.seed(state["seed"])
            # This prints where the bot is when its time runs out.
            faulthandler.dump_traceback_later(max(state["time_ms"], 1) / 1000, file=2)
            answer = bot.choose(state)
            faulthandler.cancel_dump_traceback_later()
            # Further fields, such as a score of infinity, may not fit in JSON.
            if isinstance(answer, dict) and any(field in answer for field in FIELDS):
                answer = {field: answer[field] for field in FIELDS if field in answer}
            reply({"answer": answer})
    except BaseException as error:  # noqa: BLE001
        sys.stderr = output
        reply({"error": describe(error)})


main(sys.argv[1])
