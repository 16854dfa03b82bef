// The page of a dataset, and that of a series.

const TAGS_SHOWN = 12;
const heading = (title) => element("h2", { tabIndex: -1 }, isolated(title));
const grounds = ([, sureness, reasons]) => `${sureness}${reasons.length ? ": " : ""}${reasons.join("; ")}`;
const fact = (name, ...content) => [element("dt", {}, name), element("dd", {}, content)];
// The report's writer drew these pictures, and escaped their text.
const picture = (svg) => svg && element("div", { className: "picture", innerHTML: svg });

function subjectsByTopic({ subjects, topics }) {
  const byTopic = grouped(subjects, (subject) => subject[3]);
  const ids = new Set([...byTopic.keys(), ...topics.map(([id]) => id)]);
  return [...ids].map((topic) => element("div", { className: "about" },
    topic && topics.some(([id]) => id === topic) && chip("topic", topic),
    element("ul", {}, (byTopic.get(topic) ?? []).map(([id, , reasons]) =>
      element("li", {}, chip("subject", id), " ", element("span", { className: "quiet" }, reasons.join("; ")))))));
}

function tagChips(tags) {
  const chips = narrowest(tags.map(([id]) => id)).map((id) => chip("tag", id));
  const count = chips.length;
  const rest = count > TAGS_SHOWN + 1 ? chips.splice(TAGS_SHOWN) : [];
  return [element("div", { className: "chips" }, chips), rest.length && showAll(count, element("div", { className: "chips" }, rest))];
}

function seriesLinks(series) {
  const beside = (side) => series[side] && element("div", {}, element("span", { className: "quiet" }, `${strings[side]}: `),
    Object.assign(pageLink("dataset", ...series[side]), { id: "" }));
  return [pageLink("series", series.name, series.title), beside("previous"), beside("next")];
}

function columnRow([header, claim]) {
  const holds = typeof claim === "string" ? element("span", { className: "quiet" }, claim) : [
    element("span", { className: "chip", title: named("concept", claim[0]).definition }, isolated(conceptLabel(claim[0]))), " ",
    element("details", { className: "why" }, element("summary", {}, strings.why), quiet(grounds(claim)))];
  return element("tr", {}, element("th", { scope: "row" }, isolated(header)), element("td", {}, holds));
}

function tableOf({ name, rows, truncated, columns, cut }) {
  const caption = [name && [element("b", {}, isolated(name)), ": "], counted("rows", rows), truncated && ` ${strings.truncated}`];
  const note = (cut || !columns.length) && quiet(cut ? strings.moreColumns : strings.noColumns);
  const head = element("tr", {}, [strings.column, strings.holds].map((title) => element("th", { scope: "col" }, title)));
  return [columns.length ? element("table", {}, element("caption", {}, caption), element("thead", {}, head),
    element("tbody", {}, columns.map(columnRow))) : quiet(caption), note];
}

function fileCard(file) {
  const remedy = file.failed && [" ", element("b", {}, strings.remedy), " ", overview.causes[file.cause][1]];
  const note = file.failed ? element("p", { className: "failure" }, file.outdated ?? strings.unreadable, " ", file.message, remedy)
    : (file.message || !file.tables.length) && quiet(file.message ?? strings.waiting);
  const skipped = file.skipped.map(([name, message]) => element("li", {}, name && [element("b", {}, isolated(name)), ": "], message));
  return element("section", { className: "card" }, element("h3", {}, fileLink(file.name, file.url)), note, file.tables.map(tableOf),
    skipped.length && [element("h4", {}, strings.skipped), element("ul", { className: "quiet" }, skipped)]);
}

function linksCard({ links, further, picture: svg }) {
  const item = ([kind, name, title, reason]) => element("li", {},
    element("span", { className: `kind ${kind}` }, overview.kinds[kind]), Object.assign(pageLink("dataset", name, title), { id: "" }),
    element("span", { className: "quiet" }, reason));
  const rest = further.length && showAll(links.length + further.length, element("ul", {}, further.map(item)));
  return element("section", { className: "card" }, element("h3", {}, strings.links),
    element("div", { className: "linked" }, element("div", {}, element("ul", {}, links.map(item)), rest), picture(svg)));
}

async function datasetPage(found) {
  const map = found.place && (await loadOne("maps", found.place));
  const claims = [...found.subjects, ...found.topics, ...found.tags];
  const facts = element("dl", { className: "facts" },
    found.subjects.length + found.topics.length && fact(strings.about, subjectsByTopic(found)),
    found.tags.length && fact(strings.tag, tagChips(found.tags)),
    found.time && fact(strings.time, found.time),
    (found.place || found.box) && fact(strings.where, found.place && chip("place", found.place), found.box && quiet(found.box)),
    found.series && fact(strings.series, seriesLinks(found.series)),
    found.keywords.length && fact(strings.keywords, isolated(found.keywords.join(", "))));
  return [heading(found.title),
    dotted(found.publisher && element("a", { href: `#${new URLSearchParams({ publisher: found.publisher })}` }, isolated(found.publisher)),
      found.source && element("a", { href: found.source }, strings.source), element("a", { href: `datasets/${found.name}.ttl` }, "RDF")),
    found.description && element("p", { className: "description", dir: "auto" }, found.description),
    element("div", { className: "mapped" }, facts, picture(map?.svg)),
    claims.length && element("details", { className: "reasons" }, element("summary", {}, strings.reasons),
      element("dl", { className: "facts" }, claims.map((claim) => fact(isolated(conceptLabel(claim[0])), grounds(claim))))),
    found.files.length ? found.files.map(fileCard) : quiet(strings.noFiles), found.links.length && linksCard(found)];
}

function seriesPage({ title, summary, rows }) {
  const items = rows.map(([label, name, own]) => element("li", {}, isolated(label) || element("span", {}),
    name ? pageLink("dataset", name, own) : element("b", { className: "bad" }, strings.missing)));
  return [heading(title), quiet(summary), element("ol", { className: "card editions" }, items)];
}
