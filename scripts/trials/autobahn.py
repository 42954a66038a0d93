"""Runs sections 1 to 7 of the Autobahn WebSocket conformance suite against a server."""

import argparse
import asyncio
import json
from collections import Counter
from pathlib import Path

from scripts.common.server import running_server

# The suite expects an echo of each message, but oxo answers each with one `error`. This Python 2 program patches the
# suite to compare the position of each reply and not its content. Pongs, their order and close codes are checked as
# usual.
SUITE = """
from autobahntestsuite import wstest
from autobahntestsuite.case.case import Case
compare = Case.compare
blur = lambda events: [event[:1] if event[0] == "message" else event for event in events]
Case.compare = lambda self, one, other: compare(self, blur(one), blur(other))
wstest.run()
"""
# These cases send a message of 64 KiB or more, which is over oxo's limit. The server must close with code 1009.
TOO_LONG = {f"1.{kind}.{case}" for kind in (1, 2) for case in (6, 7, 8)} | {"7.1.6"}
PASSES = {"OK", "NON-STRICT", "INFORMATIONAL"}


async def run_suite(python: str, address: str, folder: Path) -> None:
    cases = [f"{section}.*" for section in range(1, 8)]
    spec = {"outdir": str(folder), "servers": [{"agent": "oxo", "url": f"ws://{address}/ws"}], "cases": cases}
    (folder / "spec.json").write_text(json.dumps(spec))
    flags = ("--mode", "fuzzingclient", "--spec", str(folder / "spec.json"))
    suite = await asyncio.create_subprocess_exec(python, "-c", SUITE, *flags, stdout=asyncio.subprocess.DEVNULL)
    assert await suite.wait() == 0, "the suite did not run"


async def main(python: str) -> None:
    async with running_server() as server:
        await run_suite(python, server.address, Path(server.database).parent)
        reports = json.loads((Path(server.database).parent / "index.json").read_text())["oxo"]
    verdicts: Counter[str] = Counter()
    for case, report in reports.items():
        if case in TOO_LONG:
            verdict = "closed with 1009" if report["remoteCloseCode"] == 1009 else "FAILED"
        else:
            verdict = report["behavior"] if {report["behavior"], report["behaviorClose"]} <= PASSES else "FAILED"
        if verdict in ("FAILED", "NON-STRICT"):
            print(case, report)
        verdicts[verdict] += 1
    print(f"{len(reports)} cases: {dict(verdicts)}")
    assert verdicts["OK"] and not verdicts["FAILED"]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("python2", nargs="?", default="python2", help="a Python 2 that has autobahntestsuite installed")
asyncio.run(main(parser.parse_args().python2))
