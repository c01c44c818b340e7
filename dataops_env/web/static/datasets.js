// The board of a task on several tables: their listing, SQL, the last result, and the grade by kind.

import { queryResult, sqlBox, statusLine, taskHead, verdict, wording } from "./board.js";
import { profile } from "./cleaning.js";
import { badge, button, cardHead, code, h, hint, meter, number, put, stat, words } from "./dom.js";

const PAGE_ROWS = 50;

export class Board {
  constructor(session, { task, observation }) {
    this.session = session;
    this.act = (action_type, rest) => session.act({ action_type, ...rest });
    this.status = statusLine("Open a table to see its columns. Submit when the writable tables are right.");
    this.ending = h("div", { class: "ending" });
    this.submit = button("Submit", () => this.act("submit"), { kind: "primary" });
    this.counts = observation.tables.map(() => h("span"));
    this.tables = h("div", { class: "tables" }, observation.tables.map((table, at) => this.#table(table, this.counts[at])));
    const example = `SELECT * FROM "${observation.tables.find((table) => table.writable).name}" LIMIT 20`;
    this.sql = sqlBox("SQL", example, (sql) => this.act("run_sql", { sql }));
    put(this.sql.result, hint("One statement at a time. The brief lists the helpers."));
    this.elements = [
      this.ending,
      h("section", { class: "card" },
        taskHead(task, this.submit),
        h("details", { class: "rules", open: true },
          h("summary", {}, "What is asked"), wording(observation.task_description)),
        this.tables),
      h("section", { class: "card" }, cardHead("SQL", this.sql.runButton), this.status.element, this.sql.element),
    ];
  }

  #table({ name, description, writable, columns }, count) {
    const profiler = (column) => button(column.name, () => this.act("profile_column", { table: name, field_name: column.name }),
      { kind: "quiet", title: `Profile this ${column.type} column. ${column.note}` });
    return h("details", { "data-table": name },
      h("summary", {}, h("b", {}, name), " · ", count, " ", writable && badge("writable")),
      hint(description),
      h("div", { class: "tools" },
        button("View rows", () => this.act("view_rows", { table: name, limit: PAGE_ROWS })), columns.map(profiler)));
  }

  stats({ observation: { grade } }) {
    return stat("Outcome", grade ? grade.outcome.toFixed(4) : h("small", {}, "shown at the end"));
  }

  show(frame) {
    const { observation, action, invalid, done } = frame;
    const playable = !done && !this.session.choice.agent;
    this.status.show(frame);
    this.submit.hidden = !playable;
    for (const each of [this.sql.runButton, ...this.tables.querySelectorAll("button")]) each.disabled = !playable;
    observation.tables.forEach(({ rows }, at) => put(this.counts[at], `${number(rows)} ${rows === 1 ? "row" : "rows"}`));
    if (action?.sql && this.session.choice.agent) this.sql.input.value = action.sql;
    if (done) {
      put(this.ending, review(observation));
      this.ending.scrollIntoView({ block: "nearest", behavior: "smooth" });
    } else if (action && !invalid) {
      put(this.sql.result, result(observation));
      if (playable) this.sql.result.scrollIntoView({ block: "nearest", behavior: "smooth" });
    }
  }
}

function result(observation) {
  if (observation.query_result) return queryResult(observation.query_result);
  return observation.profile ? h("div", { class: "stack" }, profile(observation.profile)) : code(observation.text);
}

function review({ grade, truncated }) {
  const title = `${number(grade.errors_fixed)} of ${number(grade.errors_at_start)} right, ${number(grade.false_positives)} wrong or damaged`;
  const kinds = Object.entries(grade.by_kind);
  const findings = (name, tone, explanation, lines) => lines.length > 0 &&
    h("section", { class: "findings" },
      h("h3", { class: tone }, words(name)),
      h("ul", { tabindex: 0 }, [explanation, ...lines].filter(Boolean).map((line) => h("li", {}, line))));
  return verdict(`${truncated ? "Out of actions. " : ""}${title}`, grade.outcome === 1 && "good",
    h("ul", { class: "kinds" }, kinds.map(([kind, { errors, fixed }]) =>
      h("li", {}, h("span", {}, words(kind)), h("b", {}, `${number(fixed)} / ${number(errors)}`), meter(errors && fixed / errors)))),
    h("div", { class: "thirds" },
      kinds.map(([kind, { explanation, misses }]) => findings(kind, "missed", explanation, misses)),
      findings("other damage", "damaged", "", grade.damage.examples)));
}
