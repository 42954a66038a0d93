// Loads the stylesheets of the community pages, as soon as this module is imported.

import { h } from "../../lib/dom.js";

/** Resolves once both stylesheets have loaded or failed. Await it before rendering, to avoid unstyled content. */
export const stylesLoaded = Promise.all(
  ["../../styles/community.css", "../../styles/tournament.css"].map(
    (name) =>
      new Promise((done) => {
        document.head.append(
          h("link", { rel: "stylesheet", href: new URL(name, import.meta.url).href, load: done, error: done }),
        );
      }),
  ),
);
