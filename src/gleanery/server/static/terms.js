import { $, attempt, button, call, fill, h, link, onSubmit, percent, save, send, table, warnings } from "./common.js";

const STATUS = { exact: "exact label", reviewed: "reviewed", suggested: "to review", none: "no suggestion" };
const FILES = { xlsx: "Excel", csv: "CSV", "sssom.tsv": "SSSOM", ttl: "SKOS", html: "Report" };
const SHOWN_ROWS = 200;

const tag = (kind, text = kind) => h("span", { class: `tag ${kind}` }, text);

// Results keep the thesaurus and language that they were made with, whatever the form says later.
function scopeOfForm() {
  const { thesaurus, lang } = $("#ask").elements;
  return { thesaurus: thesaurus.value, lang: lang.value || null };
}

const routeOf = (scope, part, values = {}) =>
  `thesauri/${encodeURIComponent(scope.thesaurus)}/${part}?${new URLSearchParams({ ...values, ...(scope.lang && { lang: scope.lang }) })}`;

const map = async (scope, term) => (await call("POST", "map", { terms: [term], ...scope }))[0];

async function decide(scope, { term }, relation, iri = "") {
  if (relation) await call("POST", routeOf(scope, "decisions"), { decisions: [{ term, relation, iri }], lang: scope.lang });
  else await call("DELETE", routeOf(scope, "decisions", { term }));
  return map(scope, term);
}

function detail(scope, answer, onDecided) {
  const picture = h("section", { class: "card sticky", "aria-label": "Hierarchy" });
  const choose = (relation, iri) => () => attempt(async () => {
    onDecided(await decide(scope, answer, relation, iri));
    return relation ? `The decision on “${answer.term}” is saved.` : "The decision is taken back.";
  });

  async function draw(iri, relation, takesFocus) {
    const { path, narrower, more, synonyms, definition } = await call("GET", routeOf(scope, "concept", { iri }));
    const node = (concept) =>
      button(concept.label, () => attempt(() => draw(concept.iri, null, true), ""), "plain", { "aria-current": concept.iri === iri && "true" });
    const leaves = [relation === "broader" && h("span", { class: "term" }, answer.term), ...narrower.map(node), more > 0 && `${more} more`];
    const tree = path.reduceRight(
      (below, step) => [h("li", {}, node(step), h("ul", {}, below))], leaves.filter(Boolean).map((leaf) => h("li", {}, leaf)));
    fill(picture, h("h2", {}, "In the hierarchy"), h("ul", { class: "tree" }, tree),
      definition && h("p", { class: "soft" }, definition),
      synonyms.length > 0 && h("p", { class: "soft" }, `Also called: ${synonyms.slice(0, 12).join(", ")}`),
      h("div", { class: "buttons" }, button("This is the same", choose("same", iri)), button("File it under this", choose("broader", iri))));
    if (takesFocus) picture.querySelector("[aria-current]").focus();
  }

  const winner = (one) => h("li", {},
    h("div", { class: "buttons" },
      h("meter", { value: one.confidence, "aria-hidden": true }), h("b", {}, percent(one.confidence)),
      button(one.label, () => attempt(() => draw(one.iri, one.relation), ""), "plain"), tag(one.relation),
      answer.status !== "reviewed" && button("Accept", choose(one.relation, one.iri), "small", { "aria-label": `Accept ${one.label}` })),
    one.evidence.map(({ detail, quote, url }) => [h("p", { class: "soft" }, detail), quote && h("blockquote", {}, quote, " ", url && h("small", {}, link(url)))]));
  const winners = answer.winners.filter((one) => one.confidence >= 0.02);
  if (winners.length) draw(winners[0].iri, winners[0].relation).catch(() => picture.remove());
  return h("div", { class: "columns" },
    h("section", { class: "card" },
      h("h2", { tabindex: -1 }, answer.term, " ", tag(answer.status, answer.accepted && answer.status === "suggested" ? "sure" : STATUS[answer.status])),
      warnings([answer.error, ...answer.warnings].filter(Boolean)),
      h("ol", { class: "ranked" }, winners.map(winner)),
      answer.status === "reviewed" ? button("Take the decision back", choose(null)) : button("No concept fits", choose("none"))),
    winners.length > 0 && picture);
}

function showTerm(scope, answer) {
  fill($("#results"), detail(scope, answer, (decided) => {
    showTerm(scope, decided);
    $("#results h2").focus();
  }));
}

function reviewRow(scope, answer) {
  const row = h("tr");
  const opened = h("tr", { hidden: true });
  function show(now, takesFocus) {
    const choice = now.accepted ?? (now.status === "suggested" ? now.winners[0] : null);
    const open = () => {
      opened.hidden = !opened.hidden;
      fill(opened, h("td", { colspan: 4 }, detail(scope, now, (decided) => show(decided, true))));
    };
    const accept = () => attempt(async () => show(await decide(scope, now, choice.relation, choice.iri), true));
    opened.hidden = true;
    fill(row, h("td", {}, now.term), h("td", {}, choice && [choice.label, " ", tag(choice.relation), ` ${percent(choice.confidence)}`]),
      h("td", {}, tag(now.status, STATUS[now.status])),
      h("td", {}, now.status === "suggested" && [button("Accept", accept, "small", { "aria-label": `Accept for ${now.term}` }), " "],
        button("Details", open, "small", { "aria-label": `Details of ${now.term}` })));
    if (takesFocus) row.querySelector("button").focus();
  }
  show(answer);
  return [row, opened];
}

onSubmit("#ask", async ({ term }) => {
  const scope = scopeOfForm();
  showTerm(scope, await map(scope, term.value));
}, "Mapping… The first use of a thesaurus takes a while.");

onSubmit("#upload", async ({ file, column }) => {
  const scope = scopeOfForm();
  const form = new FormData();
  form.set("file", new File([await file.files[0].arrayBuffer()], file.files[0].name));
  form.set("column", column.value);
  if (scope.lang) form.set("lang", scope.lang);
  const isOpen = (answer) => ["suggested", "none"].includes(answer.status);
  const answers = (await call("POST", routeOf(scope, "table"), form)).sort((a, b) => isOpen(b) - isOpen(a));
  const download = ([format, name]) => button(name, () => attempt(async () => {
    form.set("format", format);
    await save(await send("POST", routeOf(scope, "table"), form), `${file.files[0]?.name.replace(/\.\w+$/, "") ?? "terms"}-mapped.${format}`);
  }));
  const rows = table(["Term", "Concept", "Status", "Action"], []);
  const summary = `Terms: ${answers.length}, of which ${answers.filter(isOpen).length} need a decision.`;
  const more = button("Show more", () => {
    rows.querySelector("tbody").append(...answers.splice(0, SHOWN_ROWS).flatMap((answer) => reviewRow(scope, answer)));
    more.hidden = !answers.length;
  });
  more.click();
  fill($("#results"), h("section", { class: "card" }, h("div", { class: "buttons" }, "Download:", Object.entries(FILES).map(download)), rows, more));
  return summary;
}, "Mapping the table…");
