"""Puts bugs into a copy of the source, one at a time, and fails unless the simulation catches each of them."""

import argparse
import os
import re
import shutil
import subprocess
import sys

from scripts.common.paths import ROOT

COPY = ROOT / "target/mutated"

ACTOR = "server/src/rooms/actor"
ROOM = "server/src/domain/room"
APPEND = "self.world.append(Append::new(&loaded.room, loaded.fence, entries)).await?;"
SEND = "self.audience.send_events(&frames, loaded.room.seq(), origin.except);"
# Each bug's name, with the file to patch, the text to find there exactly once, and the text to put in its place.
MUTATIONS = {
    "send events before the commit": (f"{ACTOR}/commit.rs", f"{APPEND}\n        {SEND}", f"{SEND} {APPEND}"),
    "ignore a failed commit": (f"{ACTOR}/commit.rs", APPEND, f"let _ = {APPEND.replace('?', '')}"),
    "no stale check": (f"{ROOM}/command.rs", "(self.last_change..=self.seq)", "(Seq(0)..=self.seq)"),
    "no receipt for a repeat": (f"{ROOM}/play.rs", "receipt.seen == Some(seen)", "receipt.seen > Some(seen)"),
    "no fresh state after a reload": (f"{ACTOR}/mod.rs", "seq() != self.audience", "seq() < self.audience"),
    "no refund of lag": (f"{ACTOR}/commit.rs", "refund_ms(seat, origin.round_trip_ms)", "refund_ms(seat, 0)"),
    "no wait for a move in transit": (f"{ACTOR}/timeouts.rs", "room.next_deadline()? + lag", "room.next_deadline()?"),
    "no wait after a restart": (
        f"{ACTOR}/holds.rs",
        "mark_cut_off(loaded.room.all_seats(), wait)",
        "mark_cut_off(Default::default(), wait)",
    ),
    "a hold that is not stored": (f"{ACTOR}/holds.rs", "*room.hold() != self.holds.stored", "false"),
    "a clock that starts unseen": (
        f"{ACTOR}/commit.rs",
        "self.seats_shown(&loaded.room, origin)",
        "loaded.room.all_seats()",
    ),
    "a stall that is charged": ("server/src/common/stopwatch.rs", "now - since > STALL", "now - since > STALL * 1000"),
    "an undo that keeps the clocks": (f"{ROOM}/offers.rs", "format >= Format::V2 &&", "format < Format::V2 &&"),
    "no catching up after a break": (
        "crates/client/src/session/mod.rs",
        "self.rooms.keys().map(",
        "self.rooms.keys().skip(1).map(",
    ),
}


def simulate() -> subprocess.CompletedProcess[str]:
    command = ["cargo", "test", "--package", "oxo-server", "--lib", "simulation"]
    environment = os.environ | {"CARGO_TARGET_DIR": str(ROOT / "target/mutated-build"), "RUST_BACKTRACE": "0"}
    return subprocess.run(command, check=False, cwd=COPY, env=environment, capture_output=True, text=True)


argparse.ArgumentParser(description=__doc__).parse_args()

shutil.rmtree(COPY, ignore_errors=True)
shutil.copytree(ROOT, COPY, ignore=shutil.ignore_patterns("target", "node_modules", ".git"), copy_function=shutil.copy)
if (baseline := simulate()).returncode != 0:
    sys.exit(f"the simulation fails on the code as it is:\n{baseline.stdout}{baseline.stderr}")
for name, (path, right, wrong) in MUTATIONS.items():
    source = (COPY / path).read_text()
    if source.count(right) != 1:
        sys.exit(f"{name}: {path} no longer has the code that this breaks")
    (COPY / path).write_text(source.replace(right, wrong))
    run = simulate()
    (COPY / path).write_text(source)
    caught = re.search(r"panicked at .*\n(.*)[\s\S]*(seed \d+) breaks a promise", run.stdout)
    if not caught:
        sys.exit(f"{name}: NOT CAUGHT\n{run.stdout}{run.stderr}")
    print(f"{name}: caught at {caught[2]}: {caught[1]}", flush=True)
