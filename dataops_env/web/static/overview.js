// A strip that shows the whole of a graph too large for its frame, and which part is in view.

import { h, put, svg } from "./dom.js";

export class Overview {
  constructor(frame) {
    this.frame = frame;
    const jump = (event) => {
      if (event.buttons !== 1) return;
      const strip = this.element.getBoundingClientRect();
      frame.scrollTo(
        ((event.clientX - strip.left) / strip.width) * frame.scrollWidth - frame.clientWidth / 2,
        ((event.clientY - strip.top) / strip.height) * frame.scrollHeight - frame.clientHeight / 2);
    };
    this.window = h("i");
    this.element = h("div", {
      class: "overview", title: "The whole pipeline. Drag to move the view.", hidden: true,
      onpointerdown: jump, onpointermove: jump,
    });
    frame.addEventListener("scroll", () => this.follow());
  }

  /** Gives each node's shape, for the graph to mark along with its own. */
  draw(viewBox, boxes, paths) {
    const shapes = new Map(boxes.map(({ name, ...box }) => [name, svg("rect", box)]));
    put(this.element,
      svg("svg", { viewBox, preserveAspectRatio: "none", "aria-hidden": "true" },
        paths.map(({ d }) => svg("path", { d })), [...shapes.values()]),
      this.window);
    return shapes;
  }

  follow() {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = this.frame;
    this.element.hidden = scrollWidth <= clientWidth && scrollHeight <= clientHeight;
    const percent = (part, whole) => `${(100 * part) / whole}%`;
    Object.assign(this.window.style, {
      left: percent(scrollLeft, scrollWidth),
      top: percent(scrollTop, scrollHeight),
      width: percent(clientWidth, scrollWidth),
      height: percent(clientHeight, scrollHeight),
    });
  }
}
