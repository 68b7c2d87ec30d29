// Colours on the advert in its frame. They lie over the text, so they may cross tags and each other.

const HUES = { technology: 140, language: 200, fact: 280, field: 45, industry: 45, method: 20, soft: 330, certification: 95 };
export const colour = (kind) => `hsl(${HUES[kind] ?? 240} 75% 55% / 35%)`;

const STYLE = `:where(body) { font: 15px/1.5 system-ui, sans-serif; margin: 1rem 1.3rem } :where(pre) { white-space: pre-wrap; font: inherit }
::highlight(current) { text-decoration: underline 3px #14599c }`;

export class Highlights {
  constructor(frame) {
    this.window = frame.contentWindow;
    this.document = frame.contentDocument;
    this.pieces = [...this.document.querySelectorAll("g-text")]
      .map((element) => ({ node: element.firstChild, start: Number(element.dataset.at), letters: [...element.textContent] }))
      .sort((a, b) => a.start - b.start);
    this.sheet = new this.window.CSSStyleSheet();
    this.document.adoptedStyleSheets = [this.sheet];
    this.document.addEventListener("click", (event) => event.preventDefault());
  }

  // Offsets count characters, and ranges UTF-16 units.
  #point(offset) {
    const piece = this.pieces.findLast((one) => one.start <= offset) ?? this.pieces[0];
    return [piece.node, piece.letters.slice(0, offset - piece.start).join("").length];
  }

  #range({ start, end }) {
    const range = this.document.createRange();
    range.setStart(...this.#point(start));
    range.setEnd(...this.#point(end));
    return range;
  }

  paint(placesByKind) {
    const kinds = [...placesByKind.keys()];
    this.sheet.replaceSync(STYLE + kinds.map((kind, n) => `::highlight(kind-${n}) { background: ${colour(kind)} }`).join(""));
    this.window.CSS.highlights.clear();
    kinds.forEach((kind, n) => this.#set(`kind-${n}`, placesByKind.get(kind)));
  }

  #set(name, places) {
    const ranges = places.filter((place) => place.start != null).map((place) => this.#range(place));
    this.window.CSS.highlights.set(name, new this.window.Highlight(...ranges));
    return ranges;
  }

  point(places) {
    const [first] = this.#set("current", places);
    if (first) this.window.scrollBy(0, first.getBoundingClientRect().top - this.window.innerHeight / 3);
  }

  // The selection's offsets; they are equal after a click.
  selection() {
    const chosen = this.window.getSelection();
    if (!chosen.rangeCount) return null;
    const range = chosen.getRangeAt(0);
    const touched = this.pieces.filter((piece) => range.intersectsNode(piece.node));
    const offset = (piece, node, units, otherwise) => piece.start + (piece.node === node ? [...node.data.slice(0, units)].length : otherwise);
    const [first, last] = [touched[0], touched.at(-1)];
    return first && { start: offset(first, range.startContainer, range.startOffset, 0), end: offset(last, range.endContainer, range.endOffset, last.letters.length) };
  }
}
