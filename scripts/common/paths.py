"""Where the repository and the `oxo` binary are."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
OXO = os.environ.get("OXO_BIN", str(ROOT / "target/release/oxo"))
