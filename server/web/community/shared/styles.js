// TODO

import { h } from "../../lib/dom.js";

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
