// Loads the stylesheet of the replay, the analysis board and the library.

import { styleLoader } from "../net/on-demand.js";

export const loadStyles = styleLoader("study.css");
