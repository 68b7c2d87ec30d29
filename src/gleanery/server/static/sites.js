import { $, call, fill, h, link, onSubmit, pagesOf, warnings } from "./common.js";

const candidate = (one) => h("li", {},
  h("b", {}, one.score.toFixed(2)), " ", one.text,
  h("p", { class: "soft" }, link(one.url), ` · ${one.form}`, one.copies.length > 0 && ` · copies: ${one.copies.length}`),
  h("p", { class: "soft" }, Object.entries(one.rules).filter(([, share]) => share).map(([rule, share]) => `${rule} ${share.toFixed(2)}`).join(" · ")));

onSubmit("#ask", async (form) => {
  const pages = await pagesOf(form);
  const answer = await call("POST", "site", { site: form.site.value, pages: pages.length ? pages : null });
  fill($("#results"), h("section", { class: "card" },
    h("p", { class: "summary" }, answer.summary ?? (answer.error ? "" : "No description was found.")),
    h("p", { class: "soft" }, answer.own_words ? "These are the site's own words." : `Linking pages: ${answer.linking_pages}`),
    warnings(answer.warnings),
    answer.candidates.length > 0 && [h("h2", {}, "Candidates and their scores"), h("ol", { class: "ranked" }, answer.candidates.map(candidate))]));
  if (answer.error) throw new Error(answer.error);
}, "Reading the pages that link to it…");
