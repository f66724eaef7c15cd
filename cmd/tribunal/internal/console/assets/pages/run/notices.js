// What must be said of a run above its tabs.
import { h } from "../../kit/dom.js";
import { bytes, moment, sentence } from "../../kit/format.js";
import { notice } from "../../kit/parts.js";
import { isDisputed, ownVerdict, runLink, stateName, waitName } from "../../kit/standing.js";

const mostGaps = 5;

/** What to do about a gap, with the console's own controls. @type {Record<string, string>} */
const remedies = {
  give_password: "Choose Rerun, and enter its password under Archive passwords.",
  install_engine: "Have the unpacker engine installed, with tribunal engines install, and drop it here again.",
  open_elsewhere: "Open it with another program in a safe place, and drop what it holds here.",
  get_intact_copy: "Obtain an intact copy, and drop that here.",
  submit_parts: "Extract or split it in a safe place, and drop the parts here.",
  do_not_extract: "Treat it as a zip bomb, and do not extract it.",
  examine: "Have an analyst or a sandbox examine it.",
  run_again: "Mend the cause, and then choose Rerun.",
  use_whole_pack: "Choose Rerun, and the team default.",
  mend_rules: "Have the server's rules mended, or their engine installed. Then choose Rerun.",
};

/** @param {Run} run */
export function notices(run) {
  const { hold, previous } = run;
  return [
    statusNotice(run),
    run.rules_found && rulesNotice(run.rules_found),
    run.correction && reviewNotice(run, { ...run.correction, sha256: run.submitted.sha256 }),
    (run.inside?.reviews ?? []).map((review) => reviewNotice(run, review)),
    run.coverage === "partial" && gapsNotice(run),
    isDisputed(run) &&
      notice(
        "warn",
        "This rescan disagrees with the review.",
        `It found ${ownVerdict(run)}. The review stands until someone reviews the file again.`,
      ),
    hold &&
      notice(
        "busy",
        "On hold",
        `by ${hold.by} since ${moment(hold.time)}${hold.reason ? `: ${sentence(hold.reason)}` : "."} It cannot expire or be purged.`,
      ),
    previous &&
      notice(
        "plain",
        "A rescan started this run.",
        h("a", { href: runLink(previous.run_id) }, `The run before it (${stateName(previous.verdict)})`),
        " · ",
        h("a", { href: `#/rescans/${encodeURIComponent(previous.rescan_id)}` }, "The rescan"),
      ),
  ];
}

/** @param {Run} run */
function statusNotice(run) {
  const reason = sentence(run.reason ?? "");
  switch (run.status) {
    case "queued":
      return notice("plain", "Waiting for a slot.", run.urgent ? "It goes before bulk work." : "Urgent files go first.");
    case "deferred":
      return notice("warn", `Deferred: ${waitName(run.deferral?.cause)}.`, reason, " The triage pack is in the ledger.");
    case "failed":
      return notice("bad", "The run failed.", reason, " Resume goes on from where it stopped.");
    case "cancelled":
      return notice("plain", "The run was cancelled.", reason);
    case "refused":
      return notice("bad", "The file was not analysed.", reason);
    case "no_verdict":
      if (run.review) return notice("plain", "The run itself reached no verdict.", reason);
      return notice("warn", "There is no verdict, which does not mean that the file is harmless.", reason);
    default:
      return null;
  }
}

/** @param {Schema<"verdict.RulesFound">} found */
function rulesNotice({ level, summary }) {
  const lead = level ? `The offline rules found signs of the level ${level}.` : "The offline rules found nothing hostile.";
  return notice("plain", lead, "That is no verdict. ", level && summary);
}

/** @param {string[]} path */
const pathName = (path) => path.join(" › ");

/** @param {Run} run @param {Schema<"run.FileReview">} review */
function reviewNotice(run, review) {
  const decides = run.review?.sha256 === review.sha256;
  const own = ownVerdict(run);
  const said = `by ${review.by} on ${moment(review.time)}: ${sentence(review.reason)}`;
  const lead = review.path
    ? `${pathName(review.path)}, inside this file, was reviewed as ${review.verdict}`
    : `Reviewed as ${review.verdict}`;
  if (decides) return notice("busy", lead, said, own && own !== review.verdict && ` The sealed report still says ${own}.`);
  const fallsShort = review.verdict === "Benign" && !run.review && own && own !== "Benign";
  const effect = fallsShort
    ? " That does not answer for the rest of this file. To clear it, choose Review."
    : " That does not decide the verdict.";
  return notice("plain", lead, said, effect);
}

/** @param {Run} run */
function gapsNotice(run) {
  const gaps = run.outcome?.gaps ?? [];
  const more = gaps.length > mostGaps && h("li", "The report lists the rest.");
  const meaning = run.only_gaps ? "Nothing that was read looks hostile, but what was not read cannot be cleared." : "";
  return notice("unread", "Not fully read.", meaning, h("ul.gaps", gaps.slice(0, mostGaps).map(gapItem), more));
}

/** @param {Schema<"coverage.Stated">} gap */
function gapItem(gap) {
  const extent = gap.bytes ? ` (${bytes(gap.bytes)})` : "";
  const others = gap.others ? `, and ${gap.others} more like it` : "";
  const next = gap.answered_by ? `An analyst read it in ${gap.answered_by.join(", ")}.` : (remedies[gap.remedy] ?? remedies.examine);
  return h("li", gap.path && [h("code", pathName(gap.path)), ": "], sentence(gap.detail + extent + others), " ", h("b", next));
}
