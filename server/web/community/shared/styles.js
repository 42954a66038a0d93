// Loads the stylesheets of the community pages and dialogs.

import { styleLoader } from "../../net/on-demand.js";

export const loadStyles = styleLoader("community.css", "tournament.css", "projector.css");
