// The pipeline debugging board: the incident, the graph, the node at hand and the query box.

import { queryResult, sqlBox, statusLine, taskHead, verdict, wording } from "./board.js";
import { Dag } from "./dag.js";
import { button, cardHead, code, h, hint, legend, options, put, stat, warn, words } from "./dom.js";
import { Inspector } from "./inspector.js";

const ZOOM_STEP = 1.25;

export class Board {
  constructor(session, { task, observation: { graph, error_log, current_node } }) {
    this.session = session;
    this.nodeCount = Object.keys(graph).length;
    this.act = (action_type, rest) => session.act({ action_type, ...rest });
    const choose = (node) => this.#choose(node);
    this.dag = new Dag(graph, choose);
    this.inspector = new Inspector(task.actions, this.act, choose);
    this.status = statusLine("Click a node to inspect it. Find the one that breaks its contract while its inputs keep theirs.");
    this.ending = h("div", { class: "ending" });
    this.key = h("div");
    this.finder = h("select", { "aria-label": "Go to node", onchange: () => choose(this.finder.value) },
      options(Object.keys(graph)));
    if (task.actions.includes("run_query")) {
      this.query = sqlBox("Query", `SELECT count(*) FROM ${current_node}`, (sql) => this.act("run_query", { sql }));
      put(this.query.result, hint("One read-only SQLite query. Each node is a table of its name."));
    }
    const zoom = (label, name, run) => button(label, run, { "aria-label": name });
    this.elements = [
      this.ending,
      h("div", { class: "investigation" },
        h("section", { class: "card graph" },
          taskHead(task),
          h("div", { class: "incident" }, h("h3", {}, "Error log"), code(error_log)),
          this.status.element,
          this.dag.element,
          this.dag.overview.element,
          h("footer", { class: "card-foot" },
            this.key,
            h("div", { class: "tools" },
              this.finder,
              zoom("−", "Zoom out", () => this.dag.zoom(1 / ZOOM_STEP)),
              zoom("+", "Zoom in", () => this.dag.zoom(ZOOM_STEP)),
              zoom("Fit", "Fit the graph", () => this.dag.fit())))),
        this.inspector.element,
        this.query && h("section", { class: "card" }, cardHead("Query", this.query.runButton), this.query.element)),
    ];
  }

  get #playable() {
    return !this.session.last.done && !this.session.choice.agent;
  }

  #choose(node) {
    const { current_node } = this.session.last.observation;
    if (this.#playable && node !== current_node) this.act("inspect_node", { node });
    else if (this.inspector.knows(node)) this.inspector.show(node, this.#playable);
    else warn(`${node} was not visited in this episode. Start a new one to inspect it.`);
  }

  stats({ observation: { grade, visited_nodes } }) {
    return [
      stat("Score", grade ? grade.score.toFixed(4) : h("small", {}, "shown at the end")),
      stat("Nodes visited", `${visited_nodes.length} / ${this.nodeCount}`),
    ];
  }

  show(frame) {
    const { observation, action, invalid } = frame;
    const { grade, current_node, visited_nodes, query_result } = observation;
    this.status.show(frame);
    this.status.element.hidden = frame.done;
    this.dag.mark({ current: current_node, visited: visited_nodes, path: grade?.path, submitted: grade?.submitted });
    this.finder.value = current_node;
    put(this.key, legend([
      ["current", "current"],
      ["visited", "visited"],
      ...(grade ? [["cause", "true cause"], ["on-path", "its path"]] : []),
    ]));
    const touched = this.inspector.learn(frame);
    if (!invalid || frame.done) this.inspector.show(touched, this.#playable);
    this.inspector.reveal(action?.action_type, this.#playable);
    if (this.query) this.query.runButton.disabled = !this.#playable;
    if (query_result) {
      if (this.session.choice.agent) this.query.input.value = action.sql;
      put(this.query.result, queryResult(query_result));
    }
    if (grade) {
      put(this.ending, conclusion(grade));
      this.ending.scrollIntoView({ block: "nearest", behavior: "smooth" });
    }
  }
}

function conclusion({ outcome, root_cause, fault_type, submitted, distance, explanation, path }) {
  const away = `${distance} ${distance === 1 ? "edge" : "edges"} from the cause`;
  const miss = distance === 0 ? "The right node, but the fix does not hold" : `${submitted} is ${away}`;
  const title = outcome === 1 ? "Solved" : submitted === null ? "Out of actions" : miss;
  return verdict(title, outcome === 1 ? "good" : "bad",
    h("p", {}, "The true cause is ", h("b", { "data-cause": true }, root_cause), `: ${words(fault_type)}.`),
    wording(explanation),
    h("ol", { class: "path", "aria-label": "Path to the output" }, path.map((node) => h("li", {}, h("code", {}, node)))));
}
