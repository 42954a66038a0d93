"""An oxo bot. To try it, run: oxo arena THIS_FILE easy"""

from __future__ import annotations

import random
from typing import Any


def choose(state: dict[str, Any]) -> dict[str, int]:
    """Returns your move. Rows and columns count from 0, from the top left.

    state["board"][row][col]  The seat whose mark is there, or None.
    state["you"][0]           Your seat.
    state["legal"]            The cells that you may play, each as [row, col].
    state["k"]                How many in a row win.
    state["time_ms"]          The milliseconds that you have for this move.

    What you print goes to your log.
    """
    board, me = state["board"], state["you"][0]

    def score(cell: list[int]) -> float:
        """This likes a cell beside your own marks. Can you make it build lines, and block the opponent's?"""
        row, col = cell
        around = [mark for line in board[max(row - 1, 0) : row + 2] for mark in line[max(col - 1, 0) : col + 2]]
        return around.count(me) + random.random()

    row, col = max(state["legal"], key=score)
    return {"row": row, "col": col}
