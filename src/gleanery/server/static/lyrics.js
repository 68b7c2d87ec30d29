import { $, button, call, fill, h, link, onSubmit, pagesOf, percent, warnings } from "./common.js";

const readings = (dispute) => h("li", { tabindex: -1 }, dispute.readings.map(({ text, sources }, number) =>
  h("p", {}, h(number ? "span" : "b", {}, text ? `“${text.slice(0, 200)}”` : "nothing"), " ", h("small", {}, sources.join(", ")))));

function song(answer, notes) {
  const letters = [...answer.text]; // offsets count characters, not UTF-16 units
  const parts = [];
  let done = 0;
  answer.disputed.forEach((dispute, number) => {
    const label = `Disputed: ${dispute.readings.map((one) => one.text || "nothing").join(" or ")}`;
    parts.push(letters.slice(done, dispute.start).join(""), button(dispute.text || "‸", () => notes[number].focus(), "", { title: label }));
    done = dispute.end;
  });
  return h("p", { class: "song", dir: "auto", lang: answer.lang }, parts, letters.slice(done).join(""));
}

onSubmit("#ask", async (form) => {
  const pages = await pagesOf(form);
  const answer = await call("POST", "lyrics", { artist: form.artist.value, title: form.title.value, pages: pages.length ? pages : null });
  fill($("#results"));
  if (answer.error) throw new Error(answer.error);
  const notes = [...answer.disputed, ...answer.passages].map(readings);
  fill($("#results"), h("div", { class: "columns" },
    h("section", { class: "card" },
      warnings([answer.text && !answer.confirmed && "Unconfirmed: no two independent versions agree.", ...answer.warnings].filter(Boolean)),
      answer.text ? song(answer, notes) : answer.instrumental ? "This is an instrumental." : "No lyrics were found."),
    h("section", { class: "card" },
      notes.length > 0 && [h("h2", {}, "Who says what"), h("ul", { class: "ranked" }, notes)],
      h("h2", {}, "Sources"),
      h("ul", { class: "ranked" },
        answer.sources.map((one) => h("li", {}, link(one.url), h("p", { class: "soft" }, `agrees on ${percent(one.agreement)}`, one.copies.length > 0 && `; copies: ${one.copies.length}`))),
        answer.rejected.map((one) => h("li", {}, link(one.url), h("p", { class: "soft" }, `dropped: ${one.reason}`)))))));
}, "Collecting versions…");
