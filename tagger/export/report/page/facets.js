// The filters beside a list, and the chips that show which are chosen.

const FACET_ROWS = 8;
const MOST_FACET_ROWS = 500;
const conceptLabel = (id) => named("concept", id).label;
const FACETS = {
  topic: { label: conceptLabel, values: (row) => row.topics },
  subject: { label: conceptLabel, values: (row) => row.subjects },
  place: { label: (id) => named("place", id).label, values: (row) => (row.place ? [row.place, ...named("place", row.place).wider] : []) },
  tag: { label: conceptLabel, values: (row) => row.tags },
  publisher: { label: String, values: (row) => (row.publisher ? [row.publisher] : []) },
  cause: { label: (kind) => overview.causes[kind]?.[0] ?? kind, values: (row) => row.unread.map((entry) => entry.cause) },
};

const chosenFilters = (asked) => [...asked].filter(([name, value]) => value && Object.hasOwn(FACETS, name));

function chosenYears(asked) {
  const [from, to] = ["from", "to"].map((name) => (/^\d{4}$/.test(asked.get(name)) ? asked.get(name) : ""));
  return from && to && from > to ? [to, from] : [from, to];
}

function filtered(rows, asked) {
  const chosen = chosenFilters(asked).filter(([name]) => name !== "cause");
  const [from, to] = chosenYears(asked);
  return rows.filter((row) => chosen.every(([name, value]) => FACETS[name].values(row).includes(value))
    && (!(from || to) || coversYears(row, Number(from), Number(to || Infinity))));
}

function toggled(facet, value) {
  const pairs = [...state()];
  const others = pairs.filter(([key, each]) => key !== facet || each !== value);
  return `#${new URLSearchParams(others.length < pairs.length ? others : [...pairs, [facet, value]])}`;
}

// The commonest values with their counts, as the overview has them for the whole catalogue.
function tally(items, valuesOf) {
  const counts = new Map();
  for (const item of items) for (const value of valuesOf(item)) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).slice(0, MOST_FACET_ROWS);
}

// A wider place or broader tag that finds no more than one of its narrower ones would only crowd the list.
function distinct(name, counts, chosen) {
  const kind = name === "place" ? "place" : "concept";
  const countOf = new Map(counts);
  const same = new Set(counts.flatMap(([id, count]) => named(kind, id).wider.filter((wider) => countOf.get(wider) === count)));
  const isCountry = (id) => kind === "place" && /^[A-Z]{2}$/.test(id);
  return counts.filter(([id]) => !same.has(id) || chosen.includes(id) || isCountry(id));
}

function facetList(name, counts, chosen) {
  const items = (name === "place" || name === "tag" ? distinct(name, counts, chosen) : counts).map(([value, count]) => {
    const link = element("a", { href: toggled(name, value), id: `${name}:${value}` },
      isolated(FACETS[name].label(value)), element("small", {}, numbers.format(count)));
    if (name === "tag") link.title = named("concept", value).definition;
    link.style.setProperty("--share", `${(100 * count) / counts[0][1]}%`);
    if (chosen.includes(value)) link.setAttribute("aria-current", "true");
    return element("li", {}, link);
  });
  const count = items.length;
  const rest = count > FACET_ROWS + 1 ? items.splice(FACET_ROWS) : [];
  return count && element("section", { className: name }, element("h2", {}, strings[name]), element("ul", {}, items),
    rest.length && showAll(count, element("ul", {}, rest)));
}

function showFilters(counts, asked) {
  const focused = document.activeElement.id;
  const lists = Object.entries(counts).map(([name, values]) => facetList(name, values, asked.getAll(name)));
  byId("facets").replaceChildren(...lists.filter(Boolean));
  byId(focused)?.focus({ preventScroll: true });
  const removal = (name, label, href) =>
    element("a", { className: `chip ${name}`, href, ariaLabel: filled(strings.remove, "name", label) }, isolated(label), " ×");
  const chips = chosenFilters(asked).map(([name, value]) => removal(name, FACETS[name].label(value), toggled(name, value)));
  const years = chosenYears(asked);
  if (years.some(Boolean)) chips.push(removal("years", [...new Set(years)].join("–"), address({ from: "", to: "" })));
  byId("chosen").replaceChildren(...chips);
}

// Leads to all the datasets that have this value.
const chip = (facet, id) =>
  element("a", { className: `chip ${facet}`, href: `#${new URLSearchParams({ [facet]: id })}` }, isolated(FACETS[facet].label(id)));

// Broader tags serve the filter. Beside the tags that they follow from, they would only crowd the page.
function narrowest(tags) {
  const implied = new Set(tags.flatMap((id) => named("concept", id).wider));
  return tags.filter((id) => !implied.has(id));
}
