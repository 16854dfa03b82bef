// The address's fragment holds the whole state, so that Back, bookmarks and plain links all work.
"use strict";

const PAGE = 30;
const FACET_ROWS = 15;
const byId = (id) => document.getElementById(id);
const concepts = new Map(Object.entries(JSON.parse(byId("concepts").textContent)));
const label = (id) => concepts.get(id)?.[0] ?? id;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[_-]/g, " ");
const state = () => new URLSearchParams(location.hash.slice(1));
const FACETS = {
  topic: { title: "Topics", label, values: (row) => row.topics },
  tag: { title: "Tags", label, values: (row) => row.tags },
  publisher: { title: "Publishers", label: String, values: (row) => (row.publisher ? [row.publisher] : []) },
  cause: {
    title: "Why files failed",
    label: (kind) => kind[0].toUpperCase() + kind.slice(1).replaceAll("-", " "),
    values: (row) => (row.failures.length ? [...new Set(row.failures.map((failure) => failure[1]))] : []),
  },
};
const rows = [];
const list = { hash: null, items: [], shown: 0, render: null, scroll: 0, opened: null };

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

async function unpack(script) {
  const text = atob(script.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function toggled(facet, value) {
  const pairs = [...state()];
  const others = pairs.filter(([key, each]) => key !== facet || each !== value);
  return `#${new URLSearchParams(others.length < pairs.length ? others : [...pairs, [facet, value]])}`;
}

function facetList(name, found, chosen) {
  const counts = new Map();
  for (const row of found) for (const value of FACETS[name].values(row)) counts.set(value, (counts.get(value) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).slice(0, 200);
  const items = ranked.map(([value, count]) => {
    const link = element("a", { href: toggled(name, value), id: `${name}:${value}`, title: concepts.get(value)?.[1] ?? "" },
      element("span", {}, FACETS[name].label(value)), element("small", {}, count.toLocaleString("en")));
    link.style.setProperty("--share", `${(100 * count) / ranked[0][1]}%`);
    if (chosen.includes(value)) link.setAttribute("aria-current", "true");
    return element("li", {}, link);
  });
  const rest = items.splice(FACET_ROWS);
  return items.length && element("section", { className: name }, element("h2", {}, FACETS[name].title), element("ul", {}, ...items),
    rest.length && element("details", {}, element("summary", {}, `${rest.length} more`), element("ul", {}, ...rest)));
}

const datasetLink = (row) => element("a", { href: `#dataset=${row.name}`, id: `open:${row.name}`, dir: "auto" }, row.title);

function datasetItem(row) {
  const chips = ["topic", "tag"].flatMap((name) =>
    FACETS[name].values(row).map((id) => element("a", { className: `chip ${name}`, href: `#${name}=${encodeURIComponent(id)}` }, label(id))));
  const facts = [row.publisher, row.years.join(", "), counted(row.tables, "table"), row.links && counted(row.links, "link"),
    row.failures.length && `${counted(row.failures.length, "file")} failed`];
  return element("li", { className: "card" }, element("h3", {}, datasetLink(row)),
    element("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    row.summary && element("p", { className: "summary", dir: "auto" }, row.summary),
    chips.length && element("p", { className: "chips" }, ...chips));
}

function failureItem([row, [file, , message]]) {
  return element("li", { className: "card" }, element("h3", {}, datasetLink(row)),
    element("p", { className: "quiet" }, file), element("p", { className: "failure" }, message));
}

function showMore() {
  byId("results").append(...list.items.slice(list.shown, (list.shown += PAGE)).map(list.render));
  byId("more").hidden = list.shown >= list.items.length;
}

function showList(asked) {
  const words = folded(asked.get("q") ?? "").split(/\s+/).filter(Boolean);
  const chosen = [...asked].filter(([name, value]) => value && Object.hasOwn(FACETS, name));
  const failures = asked.get("view") === "failures";
  const causes = asked.getAll("cause");
  const found = rows.filter((row) => (!failures || row.failures.length) && words.every((word) => row.words.includes(word))
    && chosen.every(([name, value]) => FACETS[name].values(row).includes(value)));
  const inTitle = (row) => words.every((word) => row.titleWords.includes(word));
  if (words.length) found.sort((a, b) => inTitle(b) - inTitle(a));
  const items = !failures ? found : found.flatMap((row) =>
    row.failures.filter((failure) => !causes.length || causes.includes(failure[1])).map((failure) => [row, failure]));
  Object.assign(list, { hash: location.hash, items, shown: 0, render: failures ? failureItem : datasetItem });
  if (byId("query").value !== (asked.get("q") ?? "")) byId("query").value = asked.get("q") ?? "";
  byId("view-datasets").setAttribute("aria-current", !failures);
  byId("view-failures").setAttribute("aria-current", failures);
  byId("found").textContent = failures ? `${counted(items.length, "file")} failed` : counted(items.length, "dataset");
  byId("chosen").replaceChildren(...chosen.map(([name, value]) => element("a",
    { className: `chip ${name}`, href: toggled(name, value), ariaLabel: `Remove the filter ${FACETS[name].label(value)}` },
    `${FACETS[name].label(value)} ×`)));
  const focused = document.activeElement.id;
  const facets = (failures ? ["cause", "publisher"] : ["topic", "tag", "publisher"]).map((name) => facetList(name, found, asked.getAll(name)));
  byId("facets").replaceChildren(...facets.filter(Boolean));
  byId(focused)?.focus();
  byId("results").replaceChildren();
  showMore();
}

async function showDataset(row) {
  const plain = [...byId("plain").children].find((each) => each.id === `dataset=${row.name}`);
  const packed = document.querySelectorAll("script.articles")[row.chunk];
  // The report's writer escaped this HTML.
  byId("article").innerHTML = plain ? plain.innerHTML : (await unpack(packed))[row.place];
  byId("back").href = list.hash || "#";
  byId("article").querySelector("h2").focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function route() {
  const asked = state();
  const row = rows.find((each) => each.name === asked.get("dataset"));
  const wasReading = !byId("reading").hidden;
  if (row && !wasReading) Object.assign(list, { scroll: scrollY, opened: row.name });
  byId("browse").hidden = Boolean(row);
  byId("reading").hidden = !row;
  document.body.classList.toggle("reading", Boolean(row));
  if (row) return showDataset(row);
  if (list.hash !== location.hash) {
    showList(asked);
    scrollTo(0, Math.min(scrollY, byId("browse").offsetTop));
  } else if (wasReading) {
    byId(`open:${list.opened}`)?.focus();
    scrollTo(0, list.scroll);
  }
}

function showTotals() {
  const sum = (count) => rows.reduce((total, row) => total + count(row), 0);
  const totals = { Datasets: rows.length, "Tables read": sum((row) => row.tables), "With tags": sum((row) => row.tags.length > 0),
    "With links": sum((row) => row.links > 0), "Files failed": sum((row) => row.failures.length) };
  byId("totals").append(...Object.entries(totals).map(([name, count]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, count.toLocaleString("en")))));
}

async function start() {
  const chunks = await Promise.all([...document.querySelectorAll("script.index")].map(unpack));
  chunks.forEach((index, chunk) => index.forEach((row, place) => {
    const labels = [...row.tags, ...row.topics].map(label).join(" ");
    const words = folded(`${row.title} ${row.publisher} ${row.summary} ${labels} ${row.words} ${row.all_years}`);
    rows.push(Object.assign(row, { chunk, place, words, titleWords: folded(row.title) }));
  }));
  const { compare } = new Intl.Collator("en", { numeric: true });
  rows.sort((a, b) => compare(a.title, b.title));
  showTotals();
  byId("filters").open = matchMedia("(min-width: 800px)").matches;
  byId("more").addEventListener("click", showMore);
  document.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
  byId("query").addEventListener("input", ({ target }) => {
    const asked = state();
    asked.set("q", target.value);
    location.replace(`#${asked}`);
  });
  addEventListener("hashchange", route);
  await route();
}

start().catch(() => byId("plain").classList.add("shown")).finally(() => byId("loading").remove());
