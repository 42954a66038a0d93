// An oxo bot. To try it, run: oxo arena THIS_FILE easy

/**
 * Returns your move. Rows and columns count from 0, from the top left. What you print goes to your log.
 * @param {object} state
 * @param {(number | null)[][]} state.board For each row and column, the seat whose mark is there, or null.
 * @param {number[]} state.you Your seat is `you[0]`.
 * @param {number[][]} state.legal The cells that you may play, each as [row, col].
 * @param {number} state.k How many in a row win.
 * @param {number} state.time_ms The milliseconds that you have for this move.
 */
export function choose({ board, you, legal }) {
  // This likes a cell beside your own marks. Can you make it build lines, and block the opponent's?
  const scores = legal.map(([row, col]) => {
    const around = board.slice(Math.max(row - 1, 0), row + 2).flatMap((it) => it.slice(Math.max(col - 1, 0), col + 2));
    return around.filter((mark) => mark === you[0]).length + Math.random();
  });
  const [row, col] = legal[scores.indexOf(Math.max(...scores))];
  return { row, col };
}
