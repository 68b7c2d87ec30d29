import { $, attempt, button, call, fill, h, link, onSubmit, pagesOf, save, send, table, warnings } from "./common.js";

const FILES = { xlsx: "Excel", csv: "CSV", vcf: "vCard", xml: "XML", json: "JSON" };
const COLUMNS = {
  Name: (one) => one.name,
  Address: (one) => one.address,
  Phone: (one) => [...one.phones, ...one.mobiles].join("\n"),
  "E-mail": (one) => one.emails.join("\n"),
  Website: (one) => one.website && link(one.website),
  "Category or role": (one) => one.category ?? one.role,
};

onSubmit("#ask", async (form) => {
  const pages = await pagesOf(form);
  if (!pages.length) throw new Error("Give an address, some HTML or a file.");
  const answers = await call("POST", "profiles", { pages, follow: form.follow.checked, merge: form.merge.checked });
  const profiles = answers.flatMap((answer) => answer.profiles);
  const columns = Object.entries(COLUMNS).filter(([, cell]) => profiles.some(cell));
  const download = ([format, name]) =>
    button(name, () => attempt(async () => save(await send("POST", "profiles/file", { profiles, format }), `profiles.${format}`)));
  const notes = answers.flatMap((one) => [one.error, ...one.warnings, one.unvisited.length > 0 && `Pages of ${one.source} that were not read: ${one.unvisited.length}`]);
  fill($("#results"), h("section", { class: "card" },
    warnings(notes.filter(Boolean)),
    profiles.length ? [
      h("div", { class: "buttons" }, "Download all fields:", Object.entries(FILES).map(download)),
      table(columns.map(([title]) => title), profiles.map((one) => h("tr", {}, columns.map(([, cell]) => h("td", {}, cell(one)))))),
    ] : "No profile was found."));
  return `Profiles: ${profiles.length}`;
}, "Reading…");
