"use strict";
// The report's data and strings, and the making of elements. Publishers' text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);
const [overview, strings, plurals] = ["overview", "strings", "plurals"].map((id) => JSON.parse(byId(id).textContent));
const numbers = new Intl.NumberFormat(overview.locale);
const pluralRules = new Intl.PluralRules(document.documentElement.lang);
const filled = (template, name, value) => template.replace(`{${name}}`, () => value);
const counted = (noun, count) =>
  filled((plurals[pluralRules.select(count)] ?? Object.values(plurals).at(-1))[noun], "number", numbers.format(count));

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

const isolated = (text) => text && element("bdi", {}, text);
const quiet = (...children) => element("p", { className: "quiet" }, children);
const dotted = (...facts) =>
  element("p", { className: "quiet dotted" }, facts.filter(Boolean).map((fact) => element("span", {}, fact)));
const showAll = (count, ...children) => element("details", { className: "rest" },
  element("summary", {}, filled(strings.showAll, "number", numbers.format(count))), children);

function remembered(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  return groups;
}

const fromFile = (name) => new Promise((resolve, reject) => {
  const script = element("script", { src: `index_files/${name}.js`, onerror: reject });
  script.onload = () => {
    resolve(script.packed);
    script.remove();
  };
  document.head.append(script);
});

const loadPart = remembered(async (name) => {
  const text = atob(byId(name)?.textContent ?? (await fromFile(name)));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
});

const partsOf = (kind) => overview.parts[kind] ?? [];
const loadAll = remembered(async (kind) => (await Promise.all(partsOf(kind).map(([, name]) => loadPart(name)))).flat());

async function loadFirst(kind, count) {
  let records = [];
  for (const [, name] of partsOf(kind)) if (records.length < count) records = records.concat(await loadPart(name));
  return records;
}

async function loadOne(kind, name) {
  const part = partsOf(kind).findLast(([first]) => first <= name);
  return part && (await loadPart(part[1])).find((record) => record.name === name);
}

// Subjects, topics and tags are concepts. Each concept and place has a label, and the ids of those that include it.
const names = { concept: new Map(), place: new Map() };
const named = (kind, id) => names[kind].get(id) ?? { label: id, wider: [], definition: "" };
const loadNames = remembered(async () => {
  for (const [kind, id, label, wider, definition] of await loadAll("names")) names[kind].set(id, { label, wider, definition });
});

// The address's fragment holds the view, so that Back, reloading and a shared address all restore it.
const state = () => new URLSearchParams(location.hash.slice(1));

function address(changes) {
  const asked = state();
  for (const [name, value] of Object.entries({ dataset: "", series: "", ...changes })) {
    if (value) asked.set(name, value);
    else asked.delete(name);
  }
  return `#${asked}`;
}

// `kind` is "dataset" or "series". The list's filters stay in the address, for the way back.
const pageLink = (kind, name, title) => element("a", { href: address({ [kind]: name }), id: `${kind}:${name}` }, isolated(title));
const fileLink = (name, url) => element(url ? "a" : "span", url ? { href: url } : {}, isolated(name || strings.unnamed));
