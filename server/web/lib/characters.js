// Counts characters as a reader does, and as the server does: a family emoji is one, however many code points it has.

/** @param {string} text */
export function countCharacters(text) {
  return [...new Intl.Segmenter().segment(text)].length;
}
