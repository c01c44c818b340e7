// The pipeline's graph: drawn once an episode, then only marked, zoomed and scrolled.

import { h, put, svg } from "./dom.js";
import { layOut } from "./layout.js";
import { Overview } from "./overview.js";

const CHARACTER = 7.2;
const PADDING = 16;
const LANE = 9;
const ROOMY = { height: 40, gap: 26, between: 44 };
const DENSE = { height: 24, gap: 7, between: 36 };
const ROOMY_UP_TO = 12;
const LEGIBLE_SCALE = 0.9;
const FITTED_UP_TO = 1.25;
const LARGEST_SCALE = 2;

const labelWidth = (name) => Math.max(72, name.length * CHARACTER + 22);

/** Node boxes and edge paths, with the layers running left to right or downwards. */
function geometry(graph, downwards) {
  const names = Object.keys(graph);
  const { height, gap, between } = names.length > ROOMY_UP_TO ? DENSE : ROOMY;
  const widest = Math.max(...names.map(labelWidth));
  const { nodes, edges, layerCount, extent } = layOut(graph, downwards ? widest + 12 : height + gap, LANE);
  const depths = Array.from({ length: layerCount }, (_, layer) =>
    downwards ? height : Math.max(...nodes.filter((n) => n.layer === layer).map((n) => labelWidth(n.name))));
  const space = downwards ? 30 : between;
  const starts = [0];
  depths.forEach((depth) => starts.push(starts.at(-1) + depth + space));
  const point = (along, across) => (downwards ? [across, along] : [along, across]);
  const path = (stops) => stops.slice(1).map((stop, index) => {
    const [from, to] = [starts[stop.layer] - space, starts[stop.layer]];
    const [middle, left] = [(from + to) / 2, stops[index].place];
    const curve = [point(middle, left), point(middle, stop.place), point(to - 6, stop.place)];
    return `${index ? "L" : "M"}${point(from, left)} C${curve.join(" ")} L${point(to, stop.place)}`;
  }).join(" ");
  const box = ({ name, layer, place }) => {
    const width = downwards ? widest : depths[layer];
    const [x, y] = point(starts[layer], place - (downwards ? width : height) / 2);
    return { name, x, y, width, height };
  };
  return {
    size: point(starts.at(-1) - space, extent).map((length) => length + 2 * PADDING),
    boxes: nodes.map(box),
    paths: edges.map(({ from, to, stops }) => ({ from, to, d: path(stops) })),
  };
}

const arrow = (kind) =>
  svg("marker", {
    id: `arrow-${kind}`, class: kind, orient: "auto", markerUnits: "userSpaceOnUse",
    markerWidth: 7, markerHeight: 7, refX: 7, refY: 3.5,
  }, svg("path", { d: "M0,0 L7,3.5 L0,7 Z" }));

export class Dag {
  constructor(graph, onChoose) {
    Object.assign(this, { graph, onChoose, element: h("div", { class: "dag" }) });
    this.overview = new Overview(this.element);
    this.#dragToScroll();
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** `{current, visited, path, submitted}`; `path` leads from the true cause to the output. */
  mark(marks) {
    const moved = marks.current !== this.marks?.current || marks.path?.[0] !== this.marks?.path?.[0];
    this.marks = marks;
    if (!this.picture) return;
    this.#paint();
    if (moved) this.#reveal("smooth");
  }

  zoom(factor) {
    this.#scaleTo(Math.min(LARGEST_SCALE, Math.max(this.#fitting(), this.scale * factor)));
  }

  fit() {
    this.#scaleTo(this.#fitting());
  }

  /** The scales at which a picture of this size would just fill the frame's width and its height. */
  #filling([width, height]) {
    const tallest = parseFloat(getComputedStyle(this.element).maxHeight);
    return [(this.element.offsetWidth - 1) / width, (tallest - 1) / height];
  }

  #fitting() {
    return Math.min(FITTED_UP_TO, ...this.#filling(this.size));
  }

  #shareInView({ size }) {
    return this.#filling(size).reduce((share, scale) => share * Math.min(1, scale / LEGIBLE_SCALE), 1);
  }

  #scaleTo(scale) {
    this.scale = scale;
    this.picture.setAttribute("width", this.size[0] * scale);
    this.picture.setAttribute("height", this.size[1] * scale);
    this.#reveal("instant");
    this.overview.follow();
  }

  #draw() {
    const width = this.element.offsetWidth;
    if (!width || width === this.drawnWidth) return;
    this.drawnWidth = width;
    const [across, down] = [geometry(this.graph, false), geometry(this.graph, true)];
    const { size, boxes, paths } = this.#shareInView(down) > this.#shareInView(across) ? down : across;
    this.size = size;
    this.nodes = new Map(boxes.map((box) => [box.name, this.#node(box)]));
    this.edges = paths.map(({ from, to, d }) => ({ from, to, element: svg("path", { d }) }));
    this.edgeLayer = svg("g");
    const viewBox = [-PADDING, -PADDING, ...size];
    this.dots = this.overview.draw(viewBox, boxes, paths);
    this.picture = svg("svg", { viewBox, "aria-label": "The pipeline" },
      svg("defs", {}, ["plain", "near", "on-path"].map(arrow)), this.edgeLayer, [...this.nodes.values()]);
    put(this.element, this.picture);
    this.#paint();
    this.#scaleTo(Math.max(LEGIBLE_SCALE, this.#fitting()));
  }

  #node({ name, x, y, width, height }) {
    const choose = () => this.onChoose(name);
    return svg("g", {
      transform: `translate(${x} ${y})`, role: "button", tabindex: 0, "aria-label": name, "data-node": name,
      onclick: choose,
      onkeydown: (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        choose();
      },
      onpointerenter: () => this.#paintEdges(name),
      onpointerleave: () => this.#paintEdges(this.marks.current),
    },
    svg("rect", { width, height, rx: this.graph[name].length ? 6 : height / 2 }),
    svg("text", { x: width / 2, y: height / 2 + 4, "text-anchor": "middle" }, name));
  }

  #paint() {
    const { current, visited, path = [], submitted } = this.marks;
    for (const [name, node] of this.nodes) {
      const kinds = {
        node: true,
        visited: visited.includes(name),
        current: name === current,
        "on-path": path.includes(name),
        cause: name === path[0],
        submitted: name === submitted,
      };
      for (const [kind, on] of Object.entries(kinds)) node.classList.toggle(kind, on);
      this.dots.get(name).setAttribute("class", node.getAttribute("class"));
      node.ariaCurrent = kinds.current ? "true" : null;
    }
    this.#paintEdges(current);
  }

  #paintEdges(focus) {
    const { path = [] } = this.marks;
    const layers = { plain: [], near: [], "on-path": [] };
    for (const { from, to, element } of this.edges) {
      const near = from === focus || to === focus ? "near" : "plain";
      const kind = path.includes(from) && path[path.indexOf(from) + 1] === to ? "on-path" : near;
      element.setAttribute("class", `edge ${kind}`);
      element.setAttribute("marker-end", `url(#arrow-${kind})`);
      layers[kind].push(element);
    }
    put(this.edgeLayer, Object.values(layers));
  }

  #reveal(behavior) {
    const node = this.nodes.get(this.marks.path?.[0] ?? this.marks.current).getBoundingClientRect();
    const view = this.element.getBoundingClientRect();
    const offset = (side, length) => node[side] + node[length] / 2 - view[side] - view[length] / 2;
    this.element.scrollBy({ left: offset("left", "width"), top: offset("top", "height"), behavior });
  }

  #dragToScroll() {
    this.element.addEventListener("pointermove", (event) => {
      if (event.buttons === 1 && event.pointerType === "mouse" && event.target !== this.element) {
        this.element.scrollBy(-event.movementX, -event.movementY);
      }
    });
  }
}
