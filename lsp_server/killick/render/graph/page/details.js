/** The panel's page for one memory: its claim, its evidence, and what it is tied to. */

import { button, counted, html, prose } from "./dom.js";
import { editor, openInEditor } from "./host.js";
import { edges, MEANINGS, otherEnd } from "./model.js";
import { linkSentence, markRow, placeButton, section } from "./rows.js";
import { icon } from "./shapes.js";
import { stepBack } from "./state.js";

export function details(mark) {
  const { memory, condition } = mark;
  return html(
    "article",
    {},
    button({ class: "back" }, stepBack, "← Back to the list"),
    html(
      "p",
      { class: `verdict ${condition}` },
      icon(condition),
      html("b", {}, condition),
      memory && html("code", {}, memory.id),
    ),
    html("h2", { tabindex: -1, dir: "auto" }, prose(mark.words)),
    html("p", { class: "muted" }, MEANINGS[condition]),
    memory
      ? memoryParts(mark)
      : html("p", {}, "Answer it with ", html("code", {}, "killick remember"), "."),
  );
}

function memoryParts(mark) {
  const { memory, condition } = mark;
  const tied = (isMeant) => mark.edges.filter(isMeant).map((edge) => markRow(otherEnd(edge, mark)));
  const links = edges.filter((edge) => edge.memory === mark.node && edge.from !== mark);
  return [
    memory.state === "stale" && html("p", { class: `note ${condition}` }, prose(memory.reason)),
    memory.suggestion &&
      html("p", { class: "note" }, html("b", {}, "Suggested: "), prose(memory.suggestion)),
    memory.body && html("p", { class: "body", dir: "auto" }, memory.body),
    section(
      "Evidence",
      memory.anchors.map((anchor, i) => evidence(anchor, memory.pointers[i])),
    ),
    section(
      "In tension with",
      tied((edge) => edge.type === "tension"),
    ),
    section(
      "Rests on",
      tied((edge) => edge.type === "support" && edge.to === mark),
    ),
    section(
      "Supports",
      tied((edge) => edge.type === "support" && edge.from === mark),
    ),
    section(
      "Linked memories",
      tied((edge) => edge.type === "link"),
    ),
    section(
      "Links that rest on it",
      links.map((edge) => html("li", {}, linkSentence(edge))),
    ),
    facts(mark),
  ];
}

function evidence(anchor, pointer) {
  const { state, edited, reason, pins, path, start_line: line } = anchor;
  const condition =
    state === "stale" ? state : edited ? "edited" : state === "ok" ? "holds" : state;
  return html(
    "li",
    { class: `evidence ${condition}` },
    html("code", {}, anchor.spec),
    html("p", {}, html("b", {}, condition), " ", reason && prose(reason)),
    pins.length > 0 && html("p", { class: "muted" }, `pinned: ${pins.join(", ")}`),
    pointer && html("p", {}, fileLink(pointer, path, line)),
  );
}

function fileLink(words, path, line) {
  if (!editor) return html("code", { class: "muted" }, words);
  return button(
    { class: "open", title: "Open in the editor" },
    () => openInEditor(path, line),
    words,
  );
}

function facts({ memory, edges: own }) {
  const subject = own.find((edge) => edge.type === "subject")?.to;
  const record = `held ${counted(memory.held, "time")}, corrected ${counted(memory.corrected, "time")}`;
  const rows = {
    kind: [memory.locked && "locked", memory.enforce === "hard" && "hard", memory.kind]
      .filter(Boolean)
      .join(" "),
    subject: subject && placeButton(subject, memory.subject),
    key: memory.key && html("code", {}, memory.key + (memory.value && ` = ${memory.value}`)),
    voice: memory.voice + (memory.confirmed_by ? `, confirmed by ${memory.confirmed_by}` : ""),
    "wrong if": memory.falsifier,
    standing: memory.held + memory.corrected > 0 && `${memory.standing}: ${record}`,
    confidence: memory.confidence.toFixed(2),
    witnesses: memory.witnesses > 1 && String(memory.witnesses),
    triggers: memory.triggers.join(", "),
    tags: memory.tags.join(", "),
    expires: memory.expires?.slice(0, 10),
    origin: memory.provenance,
    file: fileLink(memory.file, memory.file),
  };
  const filled = Object.entries(rows).filter(([, value]) => value);
  return html(
    "dl",
    {},
    filled.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}
