// Which worker did which rows of a result, or sent which blocks. Each piece bears its worker's name if it has room.

const MAP_HEIGHT = 208;
const MAP_LINES = 8;

/** Dark enough for white names in both themes. */
const WORKER_COLOURS = ["#3b73d1", "#b0620f", "#16806f", "#8a56c2", "#bf4468", "#56701c", "#1d7aa3", "#6b7280"];

class MapView {
  /** @type {[ResultMap, Lane[]] | null} */
  #shown = null;

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.element = append(holder, "div");
    this.title = append(this.element, "h3");
    this.canvas = append(this.element, "canvas");
    this.canvas.tabIndex = 0;
    this.canvas.role = "img";
    const detail = append(this.element, "p", "detail");
    detail.ariaLive = "polite";
    this.picker = new Picker(this.canvas, detail, () => this.#shown && this.show(...this.#shown));
  }

  /** @param {ResultMap} map @param {Lane[]} lanes */
  show(map, lanes) {
    this.#shown = [map, lanes];
    const size = map.unit === "rows" ? format.count(map.extent, "row") : format.bytes(map.extent);
    setText(this.title, `${map.title}: ${size}`);
    this.canvas.ariaLabel = `${map.title}, by worker. The arrow keys read the pieces.`;
    const painter = new Painter(this.canvas, MAP_HEIGHT);
    const colours = new Map(lanes.map((lane, index) => [lane.worker, WORKER_COLOURS[index % WORKER_COLOURS.length]]));
    const place = map.unit === "rows" ? stripeBoxes : wrappedBoxes;
    place(painter, 0, 1).forEach((box) => painter.fill(box, "page"));
    const items = map.pieces.map((piece) => {
      const boxes = place(painter, piece.from / map.extent, piece.to / map.extent);
      boxes.forEach((box) => drawPiece(painter, box, piece, colours.get(piece.worker) ?? "quiet", map.unit === "rows"));
      return { boxes, words: describePiece(piece) };
    });
    const underWay = map.pieces.some((piece) => !piece.done) ? " Striped ones are under way." : "";
    this.picker.offer(painter, items, `Point at a piece, or use the arrow keys.${underWay}`);
  }
}

/** @param {Painter} painter @param {number} from @param {number} to @returns {Box[]} */
function stripeBoxes(painter, from, to) {
  return [{ x: 0, y: from * painter.height, width: painter.width, height: (to - from) * painter.height }];
}

/** Bytes run like text, from line to line. @param {Painter} painter @param {number} from @param {number} to */
function wrappedBoxes(painter, from, to) {
  const height = painter.height / MAP_LINES;
  /** @type {Box[]} */
  const boxes = [];
  for (let line = Math.floor(from * MAP_LINES); line < Math.min(MAP_LINES, to * MAP_LINES); line++) {
    const [start, end] = [from, to].map((share) => clamp(share * MAP_LINES - line, 0, 1) * painter.width);
    boxes.push({ x: start, y: line * height, width: end - start, height: height - 2 });
  }
  return boxes;
}

/** @param {Painter} painter @param {Box} box @param {Piece} piece @param {string} colour @param {boolean} isStripe */
function drawPiece(painter, box, piece, colour, isStripe) {
  const width = Math.max(0.5, box.width - (!isStripe && box.width > 3 ? 1 : 0));
  const height = Math.max(0.5, box.height - (isStripe && box.height > 3 ? 1 : 0));
  painter.fill({ ...box, width, height }, colour, piece.done ? "" : "slashes");
  const name = format.worker(piece.worker);
  if (height >= 11)
    painter.text(
      isStripe ? `${name}: ${piece.task}` : name,
      box.x + width / 2,
      box.y + height / 2 + 0.5,
      "on-fill",
      width - 2,
      "center",
    );
}

/** @param {Piece} piece */
function describePiece(piece) {
  const worker = (piece.mixed ? "Several workers, among them " : "") + format.worker(piece.worker);
  const more = piece.tasks > 1 ? `, and ${format.count(piece.tasks - 1, "more piece")}` : "";
  return `${worker}: ${piece.task}${more}${piece.done ? "" : ", under way"}`;
}

class Maps {
  /** @type {MapView[]} */
  #views = [];

  /** @param {Job} job */
  show(job) {
    byId("map-panel").hidden = job.maps.length === 0;
    this.#views.splice(job.maps.length).forEach((view) => view.element.remove());
    job.maps.forEach((map, index) => (this.#views[index] ??= new MapView(byId("maps"))).show(map, job.lanes));
  }
}
