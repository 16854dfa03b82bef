// Search by the beginnings of words, in a dataset's own text and in every language's names for its subjects and place.

// As tagger/text.py folds letters that Unicode does not take apart.
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l" };
// Scripts that put no spaces between words.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const HUMP = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])/g;
// Shorter words of a term, such as "de" and "of", need not be typed.
const SHORTEST_NEEDED = 4;
// Terms are mostly singular, so a typed word may have a plural's ending.
const LONGEST_ENDING = 2;

const folded = (text) => (/[^\0-\x7f]/.test(text)
  ? text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/[ßæœøł]/g, (letter) => PLAIN[letter])
  : text.toLowerCase());
const wordsOf = (text) => folded(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

// Tells whether a text, given with its folded form, has a word that begins so. "wardCode" has "wardc" and "code".
function finder(word) {
  const start = new RegExp(UNSPACED.test(word) ? word : `(?<![\\p{L}\\p{N}\\p{M}])${word}`, "u");
  return (text, plain = folded(text)) => plain.includes(word) && (start.test(plain) || start.test(folded(text.replace(HUMP, " "))));
}

function yearRuns(row) {
  return (row.runs ??= row.years.map((run) => run.split("–").map(Number)).map(([first, last]) => [first, last ?? first]));
}
const coversYears = (row, from, to) => yearRuns(row).some(([first, last]) => first <= to && last >= from);

const loadTerms = remembered(async () => (await loadAll("terms")).map(([kind, id, labels, terms]) =>
  ({ kind, id, labels: wordsOf(labels.join(" ")), terms: terms.map(wordsOf) })));

// For each word, the concepts and places that it names. A term counts only whole: "water" is not "water sports".
async function meanings(words) {
  const meant = words.map(() => ({ concept: new Set(), place: new Set() }));
  const means = (typed, word) => word.startsWith(typed)
    || (word.length >= SHORTEST_NEEDED && typed.startsWith(word) && typed.length <= word.length + LONGEST_ENDING);
  const isTyped = (word) => words.some((typed) => means(typed, word));
  for (const { kind, id, labels, terms } of await loadTerms()) {
    const whole = terms.filter((term) => term.every((word) => (word.length < SHORTEST_NEEDED && term.length > 1) || isTyped(word)));
    words.forEach((word, at) => {
      const inTerm = word.length >= SHORTEST_NEEDED - 1 && whole.some((term) => term.some((each) => means(word, each)));
      if (inTerm || labels.some((each) => each.startsWith(word))) meant[at][kind].add(id);
    });
  }
  return meant;
}

// The rows that have every word, best first: in the title, then as a subject or place, then anywhere else.
async function search(rows, query) {
  const words = wordsOf(query);
  if (!words.length) return rows;
  const meant = await meanings(words);
  const tests = words.map((word, at) => {
    const isIn = finder(word);
    const isMeant = (id) => meant[at].concept.has(id);
    const year = /^\d{4}$/.test(word) && Number(word);
    return (row) => {
      if (isIn(row.title, (row.plainTitle ??= folded(row.title)))) return 3;
      if (row.subjects.some(isMeant) || meant[at].place.has(row.place)) return 2;
      const text = `${row.publisher} ${row.words} ${row.summary}`;
      return Number(isIn(text, (row.plainText ??= folded(text))) || [row.topics, row.tags, row.columnTags].some((ids) => ids.some(isMeant))
        || (year && coversYears(row, year, year)));
    };
  });
  const scored = [];
  for (const row of rows) {
    let total = 0;
    if (tests.every((test) => total < (total += test(row)))) scored.push([total, row]);
  }
  return scored.sort((a, b) => b[0] - a[0]).map(([, row]) => row);
}
