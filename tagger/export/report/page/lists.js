// The three lists: datasets, series, and files that were not read. Each gives its heading, facets' counts and content.

const PAGE = 30;
const TAGS_ON_A_CARD = 5;
const DATASET_FACETS = ["topic", "subject", "place", "tag", "publisher"];

// How much of each list is shown is kept in the history, so that Back finds the reader's place.
const shownOf = (list) => history.state?.shown?.[list] ?? PAGE;

function paged(list, items, render, total = items.length) {
  const showMore = async () => {
    const before = shownOf(list);
    keep({ shown: { ...history.state?.shown, [list]: 2 * before } });
    await route();
    byId(`list:${list}`)?.children[before]?.querySelector("a")?.focus({ preventScroll: true });
  };
  return [element("ol", { id: `list:${list}` }, items.slice(0, shownOf(list)).map(render)),
    total > shownOf(list) && element("button", { type: "button", onclick: showMore }, strings.showMore)];
}

const isNarrowed = (asked) => Boolean(asked.get("q") || chosenFilters(asked).length || chosenYears(asked).some(Boolean));
const matching = async (asked) => search(filtered(await loadAll("rows"), asked), asked.get("q") ?? "");
const tallies = (rows) => Object.fromEntries(DATASET_FACETS.map((name) => [name, tally(rows, FACETS[name].values)]));
const isFailure = (entry) => entry.group === "failed";

function datasetCard(row) {
  const chips = [...row.subjects.map((id) => chip("subject", id)), ...(row.subjects.length ? [] : row.topics).map((id) => chip("topic", id)),
    ...narrowest(row.tags).slice(0, TAGS_ON_A_CARD).map((id) => chip("tag", id))];
  const years = row.years.length > 4 ? [row.years[0], "…", row.years.at(-1)] : row.years;
  const failed = row.unread.filter(isFailure).length;
  return element("li", { className: "card" }, element("h3", {}, pageLink("dataset", row.name, row.title)),
    dotted(isolated(row.publisher), row.place && isolated(FACETS.place.label(row.place)), isolated(years.join(", ")),
      row.tables && counted("tables", row.tables), failed && element("b", { className: "bad" }, counted("failed", failed))),
    row.summary && element("p", { className: "summary", dir: "auto" }, row.summary),
    chips.length && element("p", { className: "chips" }, chips));
}

async function datasetsView(asked) {
  // The first view of a large catalogue needs only the start of its index.
  const whole = !isNarrowed(asked);
  const rows = await (whole ? loadFirst("rows", shownOf("datasets")) : matching(asked));
  const total = whole ? overview.totals.datasets : rows.length;
  const counts = whole ? Object.fromEntries(DATASET_FACETS.map((name) => [name, overview.counts[name] ?? []])) : tallies(rows);
  return [counted("datasets", total), counts, total ? paged("datasets", rows, datasetCard, total) : quiet(strings.nothing)];
}

async function seriesView(asked) {
  const all = new Map((await loadAll("series")).map((series) => [series.name, series]));
  const members = [...grouped((await matching(asked)).filter((row) => row.series), (row) => row.series)];
  const inAny = (name) => ([, rows]) => new Set(rows.flatMap(FACETS[name].values));
  const counts = Object.fromEntries(DATASET_FACETS.map((name) => [name, tally(members, inAny(name))]));
  const card = ([name, [row]]) => element("li", { className: "card" }, element("h3", {}, pageLink("series", name, all.get(name).title)),
    dotted(isolated(row.publisher), all.get(name).summary));
  return [counted("series", members.length), counts, members.length ? paged("series", members, card) : quiet(strings.nothing)];
}

function unreadItem({ row, file, url, part, message }) {
  return element("li", {}, element("b", {}, fileLink(file, url), part && [" › ", isolated(part)]),
    element("span", {}, message), element("span", { className: "quiet" }, pageLink("dataset", row.name, row.title)));
}

function causeCards(group, entries) {
  const byCause = [...grouped(entries.filter((entry) => entry.group === group), (entry) => entry.cause)];
  return byCause.sort((a, b) => b[1].length - a[1].length).map(([cause, found]) => {
    const [label, remedy] = overview.causes[cause];
    return element("section", { className: "card files" }, element("h3", {}, label, " ", element("small", {}, numbers.format(found.length))),
      // An empty sheet beside full ones needs no mending.
      remedy && (group === "failed" || cause !== "empty") && element("p", { className: "remedy" }, element("b", {}, strings.remedy), " ", remedy),
      paged(`${group} ${cause}`, found, unreadItem));
  });
}

async function failuresView(asked) {
  const causes = asked.getAll("cause");
  const entries = (await matching(asked)).flatMap((row) =>
    row.unread.filter((entry) => !causes.length || causes.includes(entry.cause)).map((entry) => ({ ...entry, row })));
  const counts = { cause: tally(entries, (entry) => [entry.cause]), publisher: tally(entries, ({ row }) => FACETS.publisher.values(row)) };
  const finders = wordsOf(asked.get("q") ?? "").map(finder);
  const gaps = (chosenFilters(asked).length ? [] : await loadAll("gaps"))
    .filter(([reason]) => finders.every((isIn) => isIn(reason))).sort((a, b) => b[1] - a[1]);
  const gapItem = ([reason, failed]) => element("li", { className: failed ? "bad" : "" }, isolated(reason));
  const titled = (name, cards) => cards.length && [element("h2", {}, strings[name]), cards];
  const content = [causeCards("failed", entries),
    titled("gaps", gaps.length ? [element("section", { className: "card files" }, paged("gaps", gaps, gapItem))] : []),
    titled("parts", causeCards("parts", entries)), titled("others", causeCards("others", entries)),
    !entries.length && !gaps.length && quiet(isNarrowed(asked) ? strings.nothing : strings.allRead)];
  return [counted("failed", entries.filter(isFailure).length), counts, content];
}

const VIEWS = new Map([["series", seriesView], ["failures", failuresView]]);
