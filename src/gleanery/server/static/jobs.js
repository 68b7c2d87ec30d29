import { $, attempt, button, call, fill, h, onSubmit, pagesOf, percent, save, send } from "./common.js";
import { colour, Highlights } from "./highlights.js";

const NEEDS = { required: "required", nice: "nice to have", mentioned: "mentioned" };
const LEVELS = { "": "no level", basic: "basic", good: "good", expert: "expert" };
const LANGUAGE_LEVELS = { "": "no level", basic: "basic", good: "good", very_good: "very good", fluent: "fluent" };
const DEGREES = { "": "none", vocational: "vocational", degree_or_vocational: "degree or vocational", bachelor: "bachelor", master: "master", doctorate: "doctorate" };
const FIELDS = ["title", "company", "location"];

let offer, highlights, selected;
let saving = Promise.resolve();
const hidden = new Set();
const cards = new Map();

const kindOf = (one) => (one.code ? "language" : one.kind);
const annotations = () => [...offer.skills, ...offer.languages];
const capital = (word) => word[0].toUpperCase() + word.slice(1);

function select(name, choices, value, change) {
  const options = Object.entries(choices).map(([key, text]) => h("option", { value: key, selected: key === (value ?? "") }, text));
  return h("select", { "aria-label": name, onchange: (event) => change(event.target.value || null) }, options);
}

// Changes are saved one after another, so that the last one wins.
function store() {
  const { id, title, company, location, degree, skills, languages } = structuredClone(offer);
  paint();
  saving = saving.then(() => attempt(async () => {
    await call("PUT", `adverts/${id}`, { title, company, location, degree, skills, languages });
    await listAdverts();
    return "Saved.";
  }, "Saving…"));
}

const findConcepts = (text) => call("GET", `adverts/${offer.id}/concepts?${new URLSearchParams({ text })}`);

async function suggest({ target }) {
  const text = target.value.trim();
  const found = text ? await findConcepts(text).catch(() => []) : [];
  if (target.value.trim() === text) fill($("#concepts"), found.map((one) => h("option", { value: one.label })));
}

async function conceptNamed(label) {
  const found = label.trim() ? await findConcepts(label.trim()) : [];
  const concept = found.find((one) => one.label.toLowerCase() === label.trim().toLowerCase());
  if (!concept) throw new Error(`“${label}” is not in the ontology.${found.length ? ` Did you mean “${found[0].label}”?` : ""}`);
  return concept;
}

function remove(one) {
  offer.skills = offer.skills.filter((other) => other !== one);
  offer.languages = offer.languages.filter((other) => other !== one);
}

// A concept has one annotation, however often the advert names it.
function annotate({ iri, label, kind, code }, { need = "required", level = null, years = null, evidence }) {
  let one = annotations().find((other) => (code ? other.code === code : other.iri === iri));
  if (one) one.evidence.push(...evidence);
  else if (code) offer.languages.push(one = { code, label, need, level: level in LANGUAGE_LEVELS ? level : null, cefr: null, relevance: 1, evidence });
  else offer.skills.push(one = { label, iri, text: evidence[0].quote, kind, need, level: level in LEVELS ? level : null, years, relevance: 1, evidence });
  changed(one);
}

function changed(focused) {
  if (focused) {
    hidden.delete(kindOf(focused));
    $("#wanted").value = "";
  }
  draw();
  (cards.get(focused)?.querySelector("input") ?? $("#filter input"))?.focus();
  store();
}

function card(one) {
  const set = (name) => (value) => {
    one[name] = value;
    store();
  };
  const rename = async ({ target }) => {
    await attempt(async () => {
      const concept = await conceptNamed(target.value).finally(() => (target.value = one.label));
      remove(one);
      annotate(concept, one);
    });
  };
  const drop = () => {
    remove(one);
    changed();
  };
  const element = h("div", { class: "annotation", role: "group", "aria-label": one.label, onfocusin: () => point(one) },
    h("div", { class: "buttons" },
      h("input", { "aria-label": "Concept", list: "concepts", value: one.label, oninput: suggest, onchange: rename }), button("Delete", drop)),
    h("div", { class: "buttons" },
      select("Need", NEEDS, one.need, set("need")), select("Level", one.code ? LANGUAGE_LEVELS : LEVELS, one.level, set("level")),
      !one.code && h("input", { "aria-label": "Years", placeholder: "years", type: "number", min: 0, max: 50, step: 0.5, value: one.years, onchange: (event) => set("years")(Number(event.target.value) || null) })),
    h("small", {}, `Relevance ${percent(one.relevance)}${one.iri === null ? ", not in the ontology" : ""}: ${one.evidence[0]?.signal ?? ""}`));
  element.style.setProperty("--colour", colour(kindOf(one)));
  cards.set(one, element);
  return element;
}

function point(one) {
  for (const [other, element] of cards) element.classList.toggle("current", other === one);
  highlights?.point(one.evidence);
}

function paint() {
  const wanted = $("#wanted").value.trim().toLowerCase();
  const isWanted = (one) => one.label.toLowerCase().includes(wanted);
  const places = new Map([["fact", wanted ? [] : offer.evidence]]);
  for (const one of annotations().filter(isWanted)) places.set(kindOf(one), [...(places.get(kindOf(one)) ?? []), ...one.evidence]);
  for (const [one, element] of cards) element.hidden = hidden.has(kindOf(one)) || !isWanted(one);
  highlights?.paint(new Map([...places].filter(([kind]) => !hidden.has(kind))));
}

function draw() {
  const toggle = (kind) => {
    const box = h("input", { type: "checkbox", checked: !hidden.has(kind), onchange: () => (hidden.delete(kind) || hidden.add(kind), paint()) });
    const label = h("label", {}, box, ` ${kind}`);
    label.style.setProperty("--colour", colour(kind));
    return label;
  };
  const restore = (one) => () => {
    offer.skills.push({ ...one, relevance: 1 });
    changed(offer.skills.at(-1));
  };
  const dropped = offer.dropped.filter((one) => one.kind !== "language" && !offer.skills.some((kept) => kept.label === one.label));
  cards.clear();
  fill($("#filter div"), [...new Set(["fact", ...annotations().map(kindOf)])].map(toggle));
  fill($("#annotations"), annotations().map(card), dropped.length > 0 && h("details", {}, h("summary", {}, `Left out for low relevance: ${dropped.length}`),
    dropped.map((one) => h("p", {}, `${one.label} `, button("Restore", restore(one), "small", { "aria-label": `Restore ${one.label}` }), h("br"),
      h("small", {}, `${percent(one.relevance)}: ${one.evidence[0].signal}`)))));
  paint();
}

function onSelection() {
  const chosen = highlights.selection();
  if (!chosen) return;
  const letters = [...offer.text].slice(chosen.start, chosen.end).join("");
  if (letters.trim()) {
    const start = chosen.start + letters.length - letters.trimStart().length;
    selected = { start, end: start + [...letters.trim()].length, quote: letters.trim() };
    $("#add").elements.quote.value = selected.quote.replaceAll("\n", " ");
  } else {
    cards.get(annotations().find((one) => one.evidence.some(({ start, end }) => start <= chosen.start && chosen.start <= end)))?.querySelector("input").focus();
  }
}

function open(record) {
  [offer, highlights, selected] = [record, null, null];
  history.replaceState(null, "", `#${offer.id}`);
  const set = (name) => (value) => {
    offer[name] = value;
    store();
  };
  fill($("#fields"),
    FIELDS.map((name) => h("label", {}, capital(name), h("input", { value: offer[name], onchange: (event) => set(name)(event.target.value.trim() || null) }))),
    h("label", {}, "Degree", select("Degree", DEGREES, offer.degree, set("degree"))));
  const frame = $("iframe");
  frame.onload = () => {
    highlights = new Highlights(frame);
    frame.contentDocument.addEventListener("pointerup", () => setTimeout(onSelection));
    paint();
  };
  frame.src = `api/adverts/${offer.id}/page`;
  $("#editor").hidden = false;
  $("#new").open = false;
  draw();
  return [offer.is_offer ? "" : "This does not look like a job offer.", ...offer.warnings].join(" ");
}

const openStored = (id) => attempt(async () => open(await call("GET", `adverts/${encodeURIComponent(id)}`)), "");

async function listAdverts() {
  const adverts = await call("GET", "adverts");
  const forget = (one) => () => (!one.is_corrected || confirm(`Delete “${one.title}” and its corrections?`)) && attempt(async () => {
    await call("DELETE", `adverts/${one.id}`);
    if (one.id === offer?.id) location.assign("jobs");
    await listAdverts();
  });
  fill($("#saved"), adverts.length > 0 && [
    h("h2", {}, "Opened before"),
    h("ul", { class: "ranked" }, adverts.map((one) => h("li", {},
      button(one.title || "(empty)", () => openStored(one.id), "plain"), " ", one.is_corrected && h("span", { class: "tag reviewed" }, "corrected"), " ",
      button("Remove", forget(one), "small", { "aria-label": `Remove ${one.title}` })))),
    button("Export corrections", () => attempt(async () => save(await send("GET", "corrections"), "corrections.jsonl"))),
  ]);
}

onSubmit("#ask", async (form) => {
  const page = (await pagesOf(form)).at(-1);
  if (!page) throw new Error("Give an address, the advert's text, or a file.");
  const record = await call("POST", "adverts", { page, thesauri: [...new Set([form.thesaurus.value, "skills"])] });
  form.files.value = form.text.value = "";
  await listAdverts();
  return open(record);
}, "Reading the advert…");

onSubmit("#add", async ({ quote, concept }) => {
  const words = quote.value.trim();
  const at = offer.text.indexOf(words);
  const start = [...offer.text.slice(0, at)].length;
  const place = selected?.quote.replaceAll("\n", " ") === words ? selected : words && at >= 0 && { start, end: start + [...words].length, quote: words };
  if (!place) throw new Error(`“${words}” does not stand in the advert.`);
  annotate(await conceptNamed(concept.value), { evidence: [{ field: "skill", signal: "added in the editor", ...place }] });
  quote.value = concept.value = "";
  await saving;
  return $("#status.error") ? Promise.reject(new Error($("#status").textContent)) : "Saved.";
});
$("#wanted").addEventListener("input", paint);
$("#add").elements.concept.addEventListener("input", suggest);

await attempt(listAdverts, "");
if (location.hash) openStored(location.hash.slice(1));
