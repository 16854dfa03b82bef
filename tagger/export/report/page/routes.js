// Shows whatever the address names.

const FIELDS = ["q", "from", "to"].map(byId).filter(Boolean);
const SITE_TITLE = document.title;
// What was noted of the list when it was left, for the link back to it.
let lastList = {};
let latest = 0;

const keep = (changes) => history.replaceState({ ...history.state, ...changes }, "");
const content = (...children) => element("div", {}, children).childNodes;

async function listView(asked) {
  const view = VIEWS.has(asked.get("view")) ? asked.get("view") : "";
  const [title, counts, results] = await (VIEWS.get(view) ?? datasetsView)(asked);
  return () => {
    for (const link of document.querySelectorAll("nav a")) {
      link.href = address({ view: link.dataset.view, cause: "" });
      link.setAttribute("aria-current", link.dataset.view === view);
    }
    for (const field of FIELDS) if (field.value !== (asked.get(field.id) ?? "")) field.value = asked.get(field.id) ?? "";
    byId("found").textContent = title;
    showFilters(counts, asked);
    byId("results").replaceChildren(...content(results));
    document.title = SITE_TITLE;
  };
}

async function pageView(asked) {
  const isDataset = Boolean(asked.get("dataset"));
  const found = await (isDataset ? loadOne("datasets", asked.get("dataset")) : loadOne("series", asked.get("series")));
  const page = found ? await (isDataset ? datasetPage : seriesPage)(found) : heading(strings.notFound);
  return () => {
    byId("article").replaceChildren(...content(page));
    byId("back").href = address({});
    byId("article").querySelector("h2").focus({ preventScroll: true });
    document.title = found ? `${found.title} – ${SITE_TITLE}` : SITE_TITLE;
  };
}

// False if the reader moved on while its data was loading.
async function route() {
  const turn = ++latest;
  const asked = state();
  const reading = Boolean(asked.get("dataset") || asked.get("series"));
  document.body.ariaBusy = true;
  try {
    await loadNames();
    const show = await (reading ? pageView : listView)(asked);
    if (turn !== latest) return false;
    byId("browse").hidden = reading;
    byId("reading").hidden = !reading;
    byId("broken").hidden = true;
    document.body.classList.toggle("reading", reading);
    show();
    return true;
  } catch (error) {
    byId("broken").hidden = false;
    throw error;
  } finally {
    if (turn === latest) document.body.ariaBusy = null;
    byId("loading")?.remove();
  }
}

async function arrive() {
  const fromPage = !byId("reading").hidden;
  if (!history.state && fromPage && lastList.address === `#${state()}`) keep(lastList.state);
  if (!(await route())) return;
  const { scroll, opened } = history.state ?? {};
  if (fromPage && byId("reading").hidden) byId(opened)?.focus({ preventScroll: true });
  scrollTo(0, scroll ?? (fromPage || byId("browse").hidden ? 0 : Math.min(scrollY, byId("browse").offsetTop)));
}

// A run of typing in one field is one step in the history.
function typed({ target }) {
  const goesOn = history.state?.typing === target.id && !history.state.left;
  history[goesOn ? "replaceState" : "pushState"]({ typing: target.id }, "", address({ [target.id]: target.value }));
  route();
}

function leave({ target }) {
  const link = target.closest("a[href]");
  if (!link) return;
  keep({ scroll: scrollY, opened: link.id, left: true });
  if (byId("reading").hidden) lastList = { address: `#${state()}`, state: history.state };
}

history.scrollRestoration = "manual";
byId("filters").open = matchMedia("(min-width: 800px)").matches;
for (const field of FIELDS) field.addEventListener("input", typed);
// A large index takes a moment to load, which passes while the reader types.
byId("q").addEventListener("focus", () => loadAll("rows"));
document.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
addEventListener("click", leave);
addEventListener("scrollend", () => document.body.ariaBusy || keep({ scroll: scrollY }));
addEventListener("hashchange", arrive);
arrive();
