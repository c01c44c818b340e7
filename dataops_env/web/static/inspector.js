// What the episode has shown of one node. It remembers earlier looks, and knows nothing else.

import { wording } from "./board.js";
import { badge, button, code, dataTable, h, hint, number, put, words } from "./dom.js";

const section = (title, ...content) => h("section", { "aria-label": title }, h("h3", {}, title), content);

export class Inspector {
  #known = new Map();
  #drafts = new Map();

  constructor(actions, act, onChoose) {
    Object.assign(this, { actions, act, onChoose });
    this.element = h("aside", { class: "card inspector", "aria-label": "Node" });
  }

  knows(node) {
    return this.#known.has(node);
  }

  /** Keep what a step showed, and give the node that it was about. */
  learn({ observation, action }) {
    const { current_node, node_type, node_description, sql, row_count, parents, children } = observation;
    const { schema_info, sample, tests, build_error, history } = observation;
    const seen = { node_type, node_description, sql, row_count, parents, children, ...schema_info };
    this.#note(current_node, { ...seen, sample, tests, build_error });
    if (!history) return current_node;
    this.#note(action.node, { history });
    return action.node;
  }

  #note(node, facts) {
    const given = Object.entries(facts).filter(([, fact]) => fact != null);
    this.#known.set(node, { ...this.#known.get(node), ...Object.fromEntries(given) });
  }

  show(node, playable) {
    const facts = this.#known.get(node);
    const tool = (label, action_type) =>
      playable && this.actions.includes(action_type)
      && button(label, () => this.act(action_type, { node }), { title: "Uses one action" });
    const scrolled = node === this.node ? this.body.scrollTop : 0;
    const repairing = playable && this.actions.includes("submit_fix");
    const editor = repairing && facts.sql && this.#editor(node, facts.sql);
    this.node = node;
    this.body = h("div", { class: "facts", tabindex: 0 },
      facts.node_type && [
        section("Contract", wording(facts.node_description), this.#neighbours(facts)),
        facts.sql && section("SQL", editor && hint("Edit it to write your fix."), editor || code(facts.sql)),
        rows(facts) && section("Rows", rows(facts)),
        section("Schema", schema(facts)),
        facts.tests?.length > 0 && section("Tests", h("ul", { class: "tests" }, facts.tests.map(test))),
      ],
      facts.history && section("History", history(facts.history)));
    const submit = (label, action_type, rest) =>
      button(label, () => this.act(action_type, { node, ...rest?.() }), { kind: "primary" });
    put(this.element,
      h("header", { class: "card-head" },
        h("div", {}, h("h2", {}, node), facts.node_type && hint(summary(facts))),
        playable && !repairing && submit("Submit as root cause", "submit_root_cause"),
        editor && submit("Submit fix", "submit_fix", () => ({ sql: editor.value }))),
      h("div", { class: "tools looks" },
        !facts.actual && tool("Check schema", "check_schema"),
        !facts.history && tool("View history", "view_history")),
      this.body);
    this.body.scrollTop = scrolled;
  }

  /** Bring into view the part that an action asked for. Only a visitor's own action moves the page. */
  reveal(action_type, playable) {
    const title = { check_schema: "Schema", view_history: "History" }[action_type];
    const part = this.body.querySelector(`[aria-label="${title}"]`);
    if (!part) return;
    this.body.scrollTop = part.offsetTop;
    if (playable) part.scrollIntoView({ block: "nearest" });
  }

  #editor(node, sql) {
    const editor = h("textarea", {
      rows: Math.min(18, sql.split("\n").length + 2), spellcheck: "false", "aria-label": "Your fix",
      oninput: () => this.#drafts.set(node, editor.value),
    });
    editor.value = this.#drafts.get(node) ?? sql;
    return editor;
  }

  #neighbours({ parents, children }) {
    const line = (label, nodes) => nodes.length > 0 && h("p", { class: "neighbours" },
      label, nodes.map((node) => button(node, () => this.onChoose(node), { kind: "chip" })));
    return [line("Reads", parents), line("Feeds", children)];
  }
}

const summary = ({ node_type, row_count }) =>
  `${words(node_type)} · ${row_count == null ? "did not build" : `${number(row_count)} ${row_count === 1 ? "row" : "rows"}`}`;

function rows({ sample, build_error, row_count }) {
  if (build_error) return h("p", { class: "problem" }, build_error);
  // Quoted, so that the text "7" does not pass for the number.
  const typed = (cell) => (typeof cell === "string" && cell.trim() && !isNaN(cell) ? `"${cell}"` : cell);
  return sample && [
    dataTable(sample.columns, sample.rows.map((row) => row.map(typed))),
    sample.cut && hint(`${sample.rows.length} of ${number(row_count)} rows.`),
  ];
}

function schema({ declared, actual }) {
  const types = new Map(declared.map(({ name, type, required }) => [name, `${type}${required ? " NOT NULL" : ""}`]));
  if (!actual) return dataTable(["Column", "Declared"], [...types]);
  const found = new Map(actual.map(({ name, type, nulls, distinct }) => [name, [type, nulls, distinct]]));
  const names = new Set([...types.keys(), ...found.keys()]);
  return dataTable(["Column", "Declared", "Actual", "Nulls", "Distinct"],
    [...names].map((name) => [name, types.get(name) ?? "undeclared", ...(found.get(name) ?? ["absent", "–", "–"])]));
}

function test({ name, failures, note }) {
  const result = failures === null ? badge("did not run")
    : failures === 0 ? badge("passed", "good") : badge(`${number(failures)} failing`, "bad");
  return h("li", {}, result, h("span", {}, name, note && hint(note)));
}

function history({ changes, runs }) {
  const measures = [...new Set(runs.flatMap((run) => Object.keys(run.means)))];
  const line = (text) => h("span", { class: { "+": "added", "-": "removed" }[text[0]] }, `${text}\n`);
  return [
    changes.length === 0 && hint("No recent changes."),
    changes.map(({ date, message, diff }) => [
      h("p", {}, h("small", {}, date), " ", message),
      diff && code(diff.trimEnd().split("\n").map(line)),
    ]),
    runs.length > 0 && dataTable(["Run", "Status", "Rows", ...measures.map((name) => `mean ${name}`)],
      runs.map((run) => [run.date, run.status, run.row_count, ...measures.map((name) => run.means[name] ?? null)])),
  ];
}
