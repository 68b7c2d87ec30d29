// What all pages share. Text from the server only ever becomes text nodes.

export const $ = (selector) => document.querySelector(selector);
export const percent = (share) => `${Math.round(100 * share)}%`;

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export const button = (text, action, kind = "small", properties = {}) =>
  h("button", { type: "button", class: kind, onclick: action, ...properties }, text);

export const link = (url) =>
  /^https?:\/\//i.test(url) ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, url) : url;

export const warnings = (texts) => texts.map((text) => h("p", { class: "warning" }, text));

export const table = (titles, rows) =>
  h("div", { class: "scroll", tabindex: 0 },
    h("table", {}, h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title)))), h("tbody", {}, rows)));

export function say(text, isError = false) {
  $("#status").textContent = text;
  $("#status").className = isError ? "error" : "";
}

export async function send(method, path, body) {
  const isJson = body && !(body instanceof FormData);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  const reply = await fetch(`api/${path}`, { method, headers, body: isJson ? JSON.stringify(body) : body });
  if (!reply.ok) throw new Error((await reply.json().catch(() => ({}))).detail ?? `The server answered ${reply.status}.`);
  return reply;
}

export const call = async (method, path, body) => (await send(method, path, body)).json();

export async function save(reply, name) {
  const url = URL.createObjectURL(await reply.blob());
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

// Runs a step, and shows that it is at work or why it failed. It may return words for the status line.
export async function attempt(step, doing = "Working…") {
  say(doing);
  try {
    say((await step()) ?? "");
  } catch (error) {
    say(error.message, true);
  }
}

export function onSubmit(selector, step, doing) {
  $(selector).addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    if (form.ariaBusy) return;
    form.ariaBusy = true;
    await attempt(() => step(form.elements), doing);
    form.ariaBusy = null;
  });
}

// The pages of a form. Files go as bytes, so that the server can tell their encoding.
export async function pagesOf({ text, files }) {
  const typed = text?.value.trim() ?? "";
  const addresses = typed.split(/\s+/);
  const pages = addresses.every((word) => /^https?:\/\//.test(word)) ? addresses.map((url) => ({ url })) : typed ? [{ content: typed }] : [];
  for (const file of files.files) {
    const reader = new FileReader();
    await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(file));
    pages.push({ name: file.name, base64: reader.result.split(",")[1] ?? "" });
  }
  return pages;
}
