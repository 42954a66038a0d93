// The table of the games that the page offers: the variants, the opening rules and the preset boards, each with its
// rules and its picture. A new variant is one more entry in `VARIANTS`. A test checks the table against the server.

/**
 * @typedef {object} Picture A sample position.
 * @property {string} cells Row by row. A digit is the mark of that seat, `b` and `w` are stones, `!` is forbidden, and
 *   `*` is the cell that the caption points out.
 * @property {string} [smallBoards] The same for the small boards, where `*` is the one to play on.
 * @property {"stones" | "discs"} [look]
 * @property {string} caption
 */

/**
 * @typedef {object} Variant
 * @property {string} name As in messages and URLs.
 * @property {string} title
 * @property {"square" | "rectangle" | "fixed"} shape Which boards it can be played on.
 * @property {{ size: number, k: number, rows?: number }} board The board that the gallery offers.
 * @property {boolean} [isForTwo]
 * @property {boolean} [isRated] Whether that board is a preset, which has the variant's name.
 * @property {boolean} [hasColours] Whether the sides are Black and White.
 * @property {boolean} [fitsPsq] Whether a game of it can be saved in Piskvork's format.
 * @property {boolean} [lineLoses] Whether a line loses the game for the player who completes it.
 * @property {boolean} [dropsInColumn] Whether a click anywhere in a column plays that column's legal cell.
 * @property {number} [smallBoardSize] The side of the small boards that it is divided into.
 * @property {string[]} rules In these, `{line}` stands for words such as "4 in a row" or "exactly 5 in a row".
 * @property {Picture} picture
 */

/** @type {Variant} The game that is played when no variant is named. */
export const PLAIN = {
  name: "",
  title: "K in a row",
  shape: "square",
  board: { size: 3, k: 3 },
  fitsPsq: true,
  rules: [
    "Take turns to mark an empty cell. The first with {line} wins: across, down or along a diagonal.",
    "A full board is a draw.",
  ],
  picture: { cells: "0.1/.01/..0", caption: "X has three in a row." },
};

/** @type {Variant[]} */
export const VARIANTS = [
  {
    name: "renju",
    title: "Renju",
    shape: "fixed",
    board: { size: 15, k: 5 },
    isForTwo: true,
    isRated: true,
    hasColours: true,
    fitsPsq: true,
    rules: [
      "Five in a row wins, and Black moves first.",
      "To make that fair, Black may not make two open threes at once, two fours at once, or six in a row, unless the move makes exactly five. A red cross marks each such point.",
      "White has no such limits, and wins with six in a row too.",
    ],
    picture: {
      cells: "....../.w.b../.w.b../.bb!../..w.w./......",
      look: "stones",
      caption: "The cross is forbidden to Black: it would make two open threes.",
    },
  },
  {
    name: "ultimate",
    title: "Ultimate",
    shape: "fixed",
    board: { size: 9, k: 3 },
    isForTwo: true,
    isRated: true,
    smallBoardSize: 3,
    rules: [
      "Three in a row wins a small board, and three small boards in a row win the game. If no move is left, it is a draw.",
      "Your move's place in its small board sends your opponent to the board in that place. If that one is won or full, they may play on any open board.",
      "The boards that may be played are lit. Point at a cell or tap it once, and a dashed frame shows where it sends your opponent.",
    ],
    picture: {
      cells: "........./....1..../........./.....*.../.0......./.......0./........./.1......./.........",
      smallBoards: "0.*/.../..1",
      caption: "A move in the top right cell of any small board sends the opponent to the top right board.",
    },
  },
  {
    name: "gravity",
    title: "Gravity",
    shape: "rectangle",
    board: { size: 7, rows: 6, k: 4 },
    isRated: true,
    dropsInColumn: true,
    rules: [
      "Pick a column, and your disc falls to its lowest empty cell.",
      "The first with {line} wins: across, up or along a diagonal. A full board is a draw.",
    ],
    picture: {
      cells: "...../...*./..01./.010./01101",
      look: "discs",
      caption: "A disc in the fourth column lands on the ring, and gives X four along a diagonal.",
    },
  },
  {
    name: "misere",
    title: "Misère",
    shape: "square",
    board: { size: 4, k: 3 },
    isForTwo: true,
    lineLoses: true,
    rules: [
      "Whoever makes {line} loses: across, down or along a diagonal.",
      "So keep your marks apart, and leave your opponent no safe cell. A full board is a draw.",
    ],
    picture: { cells: "00*./..1./1.../....", caption: "X would lose by playing on the ring." },
  },
];

/**
 * @typedef {object} OpeningRule
 * @property {string} name
 * @property {string} title
 * @property {number} minK The shortest line that it can be played with.
 * @property {number[]} stones How many stones are placed before each choice.
 * @property {string[]} rules
 * @property {Picture} picture
 */

/** @type {OpeningRule[]} */
export const OPENING_RULES = [
  {
    name: "swap2",
    title: "Swap2",
    minK: 4,
    stones: [3, 2],
    rules: [
      "The starter places three stones: black, white, black.",
      "The other player then takes Black or White. Or they add a white and a black stone, and the starter picks the colour.",
      "White moves next, and from then on each plays their own colour. Whoever places stones should keep the position even, since the other gets to pick.",
    ],
    picture: {
      cells: "...../...b./.bw../...../.....",
      look: "stones",
      caption: "The starter has placed three stones. Now the other player chooses.",
    },
  },
];

/**
 * @typedef {object} Game An entry of the gallery.
 * @property {string} id If it is rated, this is the name of its preset.
 * @property {string} name
 * @property {{ size: number, k: number, players: number, rows?: number, exact?: boolean, variant?: string,
 *   opening_rule?: string }} ruleset
 * @property {Omit<Picture, "caption">} picture
 * @property {boolean} [isRated]
 */

/** @type {(id: string, name: string, ruleset: Game["ruleset"], picture: Game["picture"]) => Game} */
const preset = (id, name, ruleset, picture) => ({ id, name, ruleset, picture, isRated: true });

/** @type {Game[]} */
export const GAMES = [
  preset("classic", "Classic", { size: 3, k: 3, players: 2 }, PLAIN.picture),
  preset("four", "Four in a row", { size: 6, k: 4, players: 2 }, { cells: "...0/.10./101./0..." }),
  preset("five", "Five in a row", { size: 15, k: 5, players: 2 }, { cells: "0..1./.01../.101./..10./....0" }),
  preset("party", "Party", { size: 12, k: 4, players: 3 }, { cells: "0.2./.12./0.10/.2.1" }),
  preset(
    "gomoku",
    "Gomoku",
    { size: 15, k: 5, players: 2, exact: true, opening_rule: "swap2" },
    OPENING_RULES[0].picture,
  ),
  ...VARIANTS.map(({ name, title, board, picture, isRated }) => {
    return { id: name, name: title, ruleset: { ...board, players: 2, variant: name }, picture, isRated };
  }),
];

/** The games that have ratings. */
export const PRESETS = GAMES.filter(({ isRated }) => isRated);
