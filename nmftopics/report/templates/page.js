"use strict";
// Users' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const { topics, words, partners } = JSON.parse(byId("data").textContent);
const search = byId("search"), order = byId("order"), list = byId("topics");

const folded = (text) => text.toLowerCase().normalize("NFC");
const percent = (x) => `${x > 0 && x < 1e-4 ? "<0.01" : (100 * x).toFixed(x < 0.01 && x ? 2 : 1)}%`;
const fixed = (x, digits = 2) => (x === null ? "n/a" : x.toFixed(digits));
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const index = Object.values(words).map((entry) => [folded(entry[0]), ...entry]);
const largest = Math.max(...topics.map((topic) => topic.size));
const ranks = {
  size: (k) => topics[k].size,
  coherence: (k) => topics[k].coherence ?? -2,
  number: (k) => -k,
  error: (k) => partners[k]?.error ?? 3,
};
let chosen, prefixes = [];

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function bar(className, text, share) {
  const node = element("span", `bar ${className}`, text);
  node.style.setProperty("--share", `${100 * share}%`);
  return node;
}

// Map each topic with a word that starts so to its best one: the exact word, or the most tokens.
function matches(prefix) {
  const best = new Map();
  for (const [key, word, tokens, owners] of index) {
    if (!key.startsWith(prefix)) continue;
    for (const [k, share] of owners) {
      const score = Math.log1p(share * tokens) + (key === prefix ? 100 : 0);
      if (!best.has(k) || score > best.get(k).score) best.set(k, { word, share, score });
    }
  }
  return best;
}

function row(k, hits) {
  const topic = topics[k];
  const radio = Object.assign(element("input", ""), { type: "radio", name: "topic", value: k });
  const top = topic.title.map((i) => words[i][0]).join(", ");
  const why = hits.map((hit) => element("small", "", `${percent(hit.share)} of “${hit.word}”`));
  return element(
    "label", "row", radio, element("b", "", k), element("span", "", top, ...why),
    bar("value", percent(topic.size), topic.size / largest),
    element("span", "value", fixed(topic.coherence)),
  );
}

// List the topics that match every word typed, and return their numbers.
function showList() {
  const query = folded(search.value).trim();
  // A term may itself hold a space.
  const whole = index.some(([key]) => key.startsWith(query));
  prefixes = !query ? [] : whole ? [query] : query.split(/\s+/);
  const found = prefixes.map(matches), hits = (k) => found.map((best) => best.get(k));
  const rank = query ? (k) => hits(k).reduce((sum, hit) => sum + hit.score, 0) : ranks[order.value];
  const shown = [...topics.keys()].filter((k) => hits(k).every(Boolean));
  shown.sort((a, b) => rank(b) - rank(a));
  list.replaceChildren(...shown.map((k) => row(k, hits(k))));
  list.scrollTop = 0;
  order.disabled = Boolean(query);
  const all = counted(topics.length, "topic");
  byId("status").textContent =
    !query ? all : shown.length ? `${shown.length} of ${all}, best first` : "No topic matches";
  return shown;
}

function showWords(id, entries, scale) {
  byId(id).replaceChildren(...entries.map(([i, share]) => {
    const word = words[i][0], found = prefixes.some((prefix) => folded(word).startsWith(prefix));
    const name = bar(found ? "found" : "", word, share / scale);
    return element("li", "", name, element("span", "value", percent(share)));
  }));
}

function showPartner(partner) {
  byId("partner").hidden = !partner;
  if (!partner) return;
  const scale = Math.max(...partner.words.flatMap(([, ...shares]) => shares));
  byId("true-words").replaceChildren(...partner.words.map(([word, p, q]) => element(
    "li", "", word, bar("true", percent(p), p / scale), bar("", percent(q), q / scale),
  )));
}

function documentItem({ name, label, share, tokens, text }) {
  const facts = element("small", "", `${percent(share)} of ${counted(tokens, "token")}`);
  const tag = label ? [element("small", "label", label)] : [];
  const excerpt = Object.assign(element("p", "", text), { dir: "auto" });
  return element("li", "", element("b", "", element("bdi", "", name)), ...tag, facts, excerpt);
}

function choose(k) {
  chosen = k;
  const topic = topics[k], partner = partners?.[k];
  const radio = list.querySelector(`[value="${k}"]`);
  if (radio) radio.checked = true;
  const facts = [`${percent(topic.size)} of tokens`, `coherence ${fixed(topic.coherence)}`];
  if (topic.excess !== null) facts.push(`excess ${fixed(topic.excess)}`);
  if (partner) facts.push(`matches true topic ${partner.topic}, error ${fixed(partner.error, 3)}`);
  else if (partners) facts.push("spurious: it matches no true topic");
  byId("name").textContent = `Topic ${k}`;
  byId("summary").textContent = facts.join(" · ");
  showWords("frequent", topic.frequent, topic.frequent[0][1]);
  showWords("distinctive", topic.distinctive, 1);
  showPartner(partner);
  const items = topic.documents.map(documentItem);
  byId("documents").replaceChildren(...(items.length ? items : [element("li", "note", "None.")]));
}

function refresh() {
  const shown = showList();
  choose(prefixes.length && shown.length ? shown[0] : chosen);
}

function linked() {
  const k = Number(/^#topic-(\d+)$/.exec(location.hash)?.[1]);
  return k in topics ? k : undefined;
}

search.addEventListener("input", refresh);
order.addEventListener("change", refresh);
addEventListener("hashchange", () => choose(linked() ?? chosen));
list.addEventListener("change", (event) => {
  choose(Number(event.target.value));
  history.replaceState(null, "", `#topic-${chosen}`);
  // Bring the topic's heading back if the reader had scrolled past it.
  if (byId("topic").getBoundingClientRect().top < 0) byId("topic").scrollIntoView();
});
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.isComposing) return;
  const typing = event.target === search;
  if (event.key === "/" && !typing) {
    search.focus();
    search.select();
  } else if (event.key === "Escape" && search.value) {
    search.value = "";
    refresh();
    search.focus();
  } else if (typing && ["ArrowDown", "Enter"].includes(event.key)) {
    list.querySelector(":checked")?.focus();
  } else return;
  event.preventDefault();
});

list.style.setProperty("--digits", `${String(topics.length - 1).length + 0.5}ch`);
const [first] = showList();
choose(linked() ?? first);
