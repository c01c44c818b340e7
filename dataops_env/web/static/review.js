// The end of a cleaning episode: what was fixed, missed and damaged.

import { verdict } from "./board.js";
import { h, hint, meter, number, stat, value, words } from "./dom.js";

export function review({ grade, truncated }) {
  const fixed = grade.errors_fixed + grade.duplicates_found;
  const issues = grade.errors_at_start + grade.duplicates_at_start;
  const counts = {
    fixed,
    missed: issues - fixed - grade.miscorrections,
    damaged: grade.false_positives + grade.miscorrections,
  };
  const result = grade.outcome === 1 ? "The table is clean" : `${number(fixed)} of ${number(issues)} issues fixed`;
  return verdict(`${truncated ? "Out of actions. " : ""}${result}`, grade.outcome === 1 && "good",
    h("div", { class: "stats" },
      stat("Outcome", grade.outcome.toFixed(4)),
      stat("Precision", grade.precision.toFixed(2)),
      stat("Recall", grade.recall.toFixed(2)),
      stat("F1", grade.f1.toFixed(2))),
    h("ul", { class: "kinds" }, Object.entries(grade.by_kind).map(([kind, { errors, fixed }]) =>
      h("li", {}, h("span", {}, words(kind)), h("b", {}, `${number(fixed)} / ${number(errors)}`), meter(fixed / errors)))),
    h("div", { class: "thirds" }, Object.entries(counts).map(([name, count]) =>
      h("section", { class: "findings", "data-findings": name },
        h("h3", { class: name }, name, h("b", {}, number(count))),
        h("ul", { tabindex: 0 }, grade.review[name].map((each) => finding(name, each)))))),
    grade.review.cut && hint("Long lists show only their first entries, and only those are marked in the table."));
}

function finding(name, { record_id, field_name, was, now, truth }) {
  const shown = (text) => h("code", {}, value(text));
  const story = {
    fixed: [shown(was), " → ", shown(now)],
    missed: [shown(now), " should be ", shown(truth)],
    damaged: [shown(now), " should be ", shown(truth)],
  };
  return h("li", {},
    h("small", {}, `Record ${record_id}${field_name === null ? "" : `, ${field_name}`}`),
    field_name === null ? `${now}; it is ${truth}` : story[name]);
}
