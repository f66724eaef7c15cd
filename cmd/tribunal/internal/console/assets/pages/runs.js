// The list of runs, with its search and filters.
import { get, withQuery } from "../kit/api.js";
import { h, setTitle } from "../kit/dom.js";
import { input, select } from "../kit/form.js";
import { pageHead, pager } from "../kit/parts.js";
import { coverages, isOpen, runTable, stateName, statuses, verdicts } from "../kit/standing.js";
import { empty, show } from "../kit/view.js";
import { tombstones } from "./run/purge.js";

const pageSize = 25;

/** @type {Record<string, string>} */
const searchFields = {
  name: "name",
  hash: "hash",
  family: "family",
  technique: "technique",
  indicator: "indicator",
  seen: "evidence",
  case_id: "case",
};

/** @param {URLSearchParams} query */
export function runsPage(query) {
  setTitle("Runs");
  const list = show(
    () => search(query),
    (found) => results(query, found),
    { every: ({ page }) => (page.runs?.some(isOpen) ? 2000 : !query.has("after") && !query.has("q") && 10_000) },
  );
  const submit = h("a.button.primary", { href: "#/submit" }, "Submit files");
  return h("div", pageHead("Runs", "Newest first. Drop files anywhere to submit them.", submit), filters(query), list);
}

/** The fields that a text could belong to, likeliest first. @param {string} text */
function fieldsFor(text) {
  if (/^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/i.test(text)) return ["hash", "indicator", "seen", "name"];
  if (/^T\d{4}(?:\.\d{3})?$/i.test(text)) return ["technique", "name"];
  return /[/\\]|\[\.\]/.test(text) ? ["indicator", "seen", "name", "case_id"] : ["name", "indicator", "family", "case_id", "seen"];
}

/** Tries each field that the text could belong to, until one has runs. @param {URLSearchParams} query */
async function search(query) {
  const text = query.get("q")?.trim() ?? "";
  const chosen = query.get("by") ?? "";
  const fields = !text ? ["name"] : Object.hasOwn(searchFields, chosen) ? [chosen] : fieldsFor(text);
  const filter = Object.fromEntries(["verdict", "coverage", "status", "since"].map((name) => [name, query.get(name)]));
  /** @param {string} by @returns {Promise<Schema<"RunPage">>} */
  const list = (by) =>
    get(withQuery("/v1/runs", { ...filter, [by]: text, after: query.getAll("after").at(-1), limit: query.get("limit") ?? pageSize }));
  const answers = await Promise.allSettled(fields.map(list));
  const pages = answers.flatMap((answer, i) => (answer.status === "fulfilled" ? [{ by: fields[i], page: answer.value }] : []));
  const matches = pages.filter(({ page }) => page.runs?.length);
  // A field may refuse a text that is not of its kind. Any other failure would pass for "no match".
  const failure = answers.filter((answer) => answer.status === "rejected").find(({ reason }) => !pages.length || reason.status !== 422);
  if (failure) throw failure.reason;
  return { ...(matches[0] ?? pages.find(({ page }) => page.next) ?? pages[0]), others: matches.slice(1).map(({ by }) => by) };
}

/** @param {URLSearchParams} query @param {Awaited<ReturnType<typeof search>>} found */
function results(query, { page, by, others }) {
  /** @param {string} field */
  const searching = (field) => new URLSearchParams([...[...query].filter(([name]) => name !== "by"), ["by", field]]);
  const paging = pager("#/runs", query.has("q") ? searching(by) : query, page.next);
  if (page.runs?.length) {
    const also = others.map((field) => [" ", h("a", { href: `#/runs?${searching(field)}` }, `Others match by ${searchFields[field]}.`)]);
    return [query.has("q") && h("p.quiet", `Matched by ${searchFields[by]}.`, also), runTable(page.runs), paging];
  }
  if (page.next) return [empty("None so far", "No recent run matches. Older ones have not been searched yet."), paging];
  const text = query.get("q")?.trim() ?? "";
  const purges = /^[\da-f]{64}$/i.test(text) && tombstones(text);
  if (query.size) {
    return [
      purges,
      empty("No run matches", "Try fewer filters. Only a name matches in part.", h("a.button", { href: "#/runs" }, "Clear the filters")),
    ];
  }
  const first = h("a.button.primary", { href: "#/submit" }, "Submit a file");
  return empty("No runs yet", "Drop a file on this page. Its run and its verdict will appear here.", first);
}

/** @param {URLSearchParams} query */
function filters(query) {
  /** @param {Event} event */
  function apply(event) {
    event.preventDefault();
    const values = [...new FormData(/** @type {HTMLFormElement} */ (event.currentTarget))].map(([name, value]) => [
      name,
      `${value}`.trim(),
    ]);
    location.hash = withQuery("#/runs", Object.fromEntries(values));
  }
  /** @param {string} name @param {string} label @param {string[][]} options */
  function choice(name, label, options) {
    const control = select(name, [["", label], ...options], query.get(name));
    control.ariaLabel = label;
    control.addEventListener("change", () => control.form?.requestSubmit());
    return control;
  }
  const text = input("q", {
    type: "search",
    value: query.get("q") ?? "",
    "aria-label": "Search",
    placeholder: "Name, hash, indicator, family, technique or case",
  });
  const fields = Object.entries(searchFields).map(([field, name]) => [field, `By ${name}`]);
  /** @param {string} state */
  const named = (state) => [state, stateName(state)];
  const ages = Object.entries({ "1h": "Last hour", "24h": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days" });
  return h(
    "form.filters",
    { role: "search", onsubmit: apply },
    text,
    choice("by", "Any field", fields),
    choice("verdict", "Any verdict", [...verdicts, "none"].map(named)),
    choice("coverage", "Any coverage", coverages.map(named)),
    choice("status", "Any status", statuses.map(named)),
    choice("since", "Any time", ages),
    h("button", "Search"),
  );
}
