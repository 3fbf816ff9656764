// Shows what MPIViz computed. It knows nothing of collectives: page-data.c writes its input.
// Only the table of shapes is markup. Every other text is put into the page as text.
"use strict";

const FLIGHT_MS = 800;
const MOST_FLIGHTS = 160;
const LARGEST_SCALE = 1.6;

const byId = id => document.getElementById(id);
const sections = [...document.querySelectorAll("#texts > section")];
const isLesson = byId("player").classList.contains("lesson");
const unpacked = [];

// What is on screen.
let page = 0;
let data = null;
let step = 0;
let layout = 0;
let selected = null; // {side, name}, where a name is as in pictures.h
let question = 0;

function element(tag, content = [], className = "") {
  const made = document.createElement(tag);
  made.append(...[content].flat());
  if (className) made.className = className;
  return made;
}

function button(content, onclick, className) {
  return Object.assign(element("button", content, className), {onclick});
}

const paragraphs = text => (text ?? "").split("\n").filter(Boolean).map(line => element("p", line));
const clamp = (number, least, most) => Math.max(least, Math.min(number, most));

// A button that is really disabled would lose the keyboard's focus.
const disable = (id, is) => byId(id).setAttribute("aria-disabled", is);

// Reading the data

async function unpack(section) {
  const bytes = Uint8Array.from(atob(section.querySelector("script").text), c => c.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return JSON.parse(await new Response(stream).text());
}

// Works out one of the lists that json-text.h stores as differences. It remembers only the latest.
function listAt(lists, index) {
  let {at, list} = lists.latest?.at <= index ? lists.latest : {at: -1, list: []};
  while (at < index) {
    const before = list;
    let next = 0;
    list = [];
    for (const entry of lists[++at]) {
      if (!Array.isArray(entry) || entry.length > 2) {
        list.push(entry);
        continue;
      }
      next += entry[0];
      for (let n = entry[1]; n > 0; n--) list.push(before[next++]);
    }
  }
  lists.latest = {at, list};
  return list;
}

// For each rank, its line of text and the numbers of its values.
function ranksOf(side) {
  const ranks = [];
  for (const entry of side.holdings ? listAt(side.holdings, step - data.firstStep) : []) {
    if (typeof entry === "string") ranks.push({text: entry, values: []});
    else ranks.at(-1).values.push(entry);
  }
  return ranks;
}

// Pictures

function svgOf(shapes, items, width, height) {
  const markup = items.map(([shape, x, y, name]) => x || y || name
    ? `<g transform="translate(${x} ${y})"${name ? ` data-name="${name}"` : ""}>${shapes[shape]}</g>`
    : shapes[shape]);
  const holder = element("div");
  holder.innerHTML = `<svg viewBox="0 0 ${width} ${height}" width="${width}" height="${height}">` +
    `${markup.join("")}</svg>`;
  return holder.firstChild;
}

function figuresOf(shown, index, layoutIndex) {
  return shown.sides.map(side => {
    const {width, height, pictures} = side.layouts[layoutIndex];
    const svg = svgOf(shown.shapes, listAt(pictures, index), width, height);
    const isNamed = isLesson || shown.sides.length > 1;
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", [side.name, side.steps[index].heading].filter(Boolean).join(": "));
    return element("figure", isNamed ? [element("figcaption", side.name), svg] : svg);
  });
}

function legendOf(shown, numbers) {
  const entries = new Map(numbers.map(number => [shown.legend[number][0], shown.legend[number]]));
  return [...entries.values()].map(([name, width, height, items]) => {
    if (width === 0) return element("li", name);
    const sample = svgOf(shown.shapes, items, width, height);
    sample.setAttribute("aria-hidden", true);
    return element("li", [sample, name]);
  });
}

// Takes the widest layout that fits, and magnifies it as far as the screen's height allows.
function fitPictures() {
  const box = byId("pictures");
  const layouts = data.sides[0].layouts;
  const columns = box.clientWidth >= data.sides.length * layouts[0].width ? data.sides.length : 1;
  const room = Math.floor(box.clientWidth / columns);
  const isBesideWords = getComputedStyle(byId("stage")).display !== "contents";
  const top = isBesideWords ? byId("player").getBoundingClientRect().top + scrollY : 0;
  const isNamed = isLesson || data.sides.length > 1;
  const tallest = innerHeight - top - (isBesideWords ? 64 + 24 * isNamed : 200);
  layout = Math.max(layouts.findLastIndex(({width}) => width <= room), 0);
  const {width, height} = layouts[layout];
  const scale = Math.min(room / width, clamp(tallest / height, 1, LARGEST_SCALE));
  box.style.setProperty("--width", `${scale * width}px`);
  box.style.setProperty("--room", `${100 / columns}%`);
}

function showPictures() {
  const index = step - data.firstStep;
  byId("pictures").replaceChildren(...figuresOf(data, index, layout));
  byId("legend").replaceChildren(
    ...legendOf(data, data.sides.flatMap(side => side.layouts[layout].legends?.[index] ?? [])));
}

const pictures = () => [...document.querySelectorAll("#pictures figure > svg")];

// Motion

function namesIn(svg) {
  return new Map([...svg.querySelectorAll("[data-name]")].map(item => [item.dataset.name, item]));
}

function cornerOf(item) {
  const {e, f} = item.transform.baseVal.getItem(0).matrix;
  return {x: e, y: f};
}

function pointsAlong(way, offset) {
  const path = way?.firstChild;
  return !path ? [] : [0.1, 0.3, 0.5, 0.7, 0.9].map(fraction => {
    const {x, y} = path.getPointAtLength(fraction * path.getTotalLength());
    return {x: x - offset.x, y: y - offset.y};
  });
}

function addCopy(svg, item) {
  const copy = svg.appendChild(item.cloneNode(true));
  copy.removeAttribute("data-name");
  return copy;
}

function fly(item, points) {
  const frames = points.map(({x, y}) => ({transform: `translate(${x}px, ${y}px)`}));
  item.classList.add("flying");
  item.animate(frames, {duration: FLIGHT_MS, easing: "ease-in-out"}).onfinish = () => item.remove();
}

// A copy of each sender's cell flies to the receiver's, which keeps its old look until then.
// A message without cells is a dot.
function animate(svg, old, moves) {
  const [now, before] = [namesIn(svg), namesIn(old)];
  const placeOf = item => item.getAttribute("transform");
  const oldCells = new Map([...before.values()].filter(item => item.dataset.name[0] === "v")
    .map(item => [placeOf(item), item]));
  const flights = moves.slice(0, MOST_FLIGHTS).map(([message, from, to]) => {
    const [way, source, target] = [now.get(`m${message}`), before.get(`v${from}`), now.get(`v${to}`)];
    if (!source || !target) return {points: pointsAlong(way, {x: 0, y: 0})};
    const {width, height} = target.getBBox();
    const along = pointsAlong(way, {x: width / 2, y: height / 2});
    return {source, target, points: [cornerOf(source), ...along, cornerOf(target)]};
  });

  for (const {target} of flights.filter(flight => flight.target)) {
    target.animate({opacity: [0, 0]}, FLIGHT_MS);
    if (oldCells.has(placeOf(target)))
      fly(addCopy(svg, oldCells.get(placeOf(target))), [cornerOf(target), cornerOf(target)]);
  }
  for (const {source, points} of flights.filter(flight => flight.points.length)) {
    if (!source) svg.insertAdjacentHTML("beforeend", '<circle r="6"/>');
    fly(source ? addCopy(svg, source) : svg.lastChild, points);
  }
}

// Words

function captionOf(shown, index, hasCost) {
  return shown.sides.map(side => {
    const {heading, idea, cost} = side.steps[index];
    const name = shown.sides.length > 1 ? [element("p", side.name, "faint")] : [];
    const title = heading ? [element(isLesson ? "h3" : "h2", heading)] : [];
    const end = hasCost && cost ? [element("p", cost, "faint")] : [];
    return element("div", [...name, ...title, ...paragraphs(idea), ...end]);
  });
}

function fillDetails(id, has, contentOf) {
  const details = byId(id);
  const partOf = (side, index) => data.sides.length > 1 && has(side)
    ? [element("p", side.name, "faint"), contentOf(side, index)].flat()
    : has(side) ? contentOf(side, index) : [];
  if (details.lastChild.contains(document.activeElement)) details.firstChild.focus();
  details.hidden = !data.sides.some(has);
  details.lastChild.replaceChildren(...details.open ? data.sides.flatMap(partOf) : []);
}

function valueButtons(side, numbers) {
  return numbers.map(stored => {
    const number = stored < 0 ? ~stored : stored;
    const made = button(data.sides[side].values[number][0], () => select(side, `v${number}`),
      stored < 0 ? "value spent" : "value");
    if (stored < 0) made.title = byId("spent").content.textContent;
    return made;
  });
}

function showDetails() {
  const wordsOf = side => side.steps[step - data.firstStep];
  fillDetails("explanation", side => side === data.sides[0] && data.explanation,
    () => paragraphs(data.explanation));
  fillDetails("messages", side => wordsOf(side).messages, side => paragraphs(wordsOf(side).messages));
  fillDetails("holdings", side => side.holdings, (side, index) => element("ul",
    ranksOf(side).map(({text, values}) =>
      element("li", [element("span", text), ...valueButtons(index, values)]))));
  fillDetails("code", side => side.code?.length, side => element("pre", side.code.map((line, i) =>
    element(wordsOf(side).lines.includes(i) ? "mark" : "span", line))));
}

function showWords() {
  const index = step - data.firstStep;
  const isPair = data.sides.length > 1;
  byId("idea").replaceChildren(...captionOf(data, index, isPair));
  byId("cost").textContent = isPair ? "" : data.sides[0].steps[index].cost ?? "";
  showDetails();
}

// A tap on a rank or a value

function markSelected() {
  document.querySelector(".selection")?.remove();
  const item = selected && pictures()[selected.side].querySelector(`[data-name=${selected.name}]`);
  if (!item) return;
  const {x, y, width, height} = item.getBBox();
  pictures()[selected.side].insertAdjacentHTML("beforeend",
    `<rect class="selection" transform="${item.getAttribute("transform")}" rx="4" ` +
    `x="${x - 2}" y="${y - 2}" width="${width + 4}" height="${height + 4}"/>`);
}

function showSelected() {
  const side = selected && data.sides[selected.side];
  const number = Number(selected?.name.slice(1));
  const rank = selected?.name[0] === "r" ? ranksOf(side)[number] : null;
  const only = rank?.values.length === 1 && rank.values[0] >= 0 ? side.values[rank.values[0]] : [];
  const [title, ...lines] = rank ? [...paragraphs(rank.text), ...paragraphs(only[1])]
    : selected?.name[0] === "v" ? side.values[number].flatMap(paragraphs) : [];
  const hadFocus = byId("detail").contains(document.activeElement);

  byId("detail").hidden = !title;
  byId("story").replaceChildren(...title ? [title, ...lines] : []);
  byId("values").replaceChildren(...rank ? valueButtons(selected.side, rank.values) : []);
  if (hadFocus) byId(title ? "close" : "forward").focus();
  markSelected();
}

function select(side, name) {
  selected = name ? {side, name} : null;
  showSelected();
}

byId("pictures").onclick = ({clientX, clientY}) => {
  const item = document.elementsFromPoint(clientX, clientY)
    .map(found => found.closest("[data-name^=r], [data-name^=v]")).find(Boolean);
  select(pictures().findIndex(svg => svg.contains(item ?? null)), item?.dataset.name);
};
byId("close").onclick = () => select();

// Predict

const questions = () => data.questions?.[step - data.firstStep] ?? [];

function answer(chosen, {verdict, isRight}) {
  chosen.classList.add(isRight ? "right" : "wrong");
  byId("verdict").replaceChildren(...paragraphs(verdict));
  byId("go-on").hidden = false;
  byId("go-on").scrollIntoView({block: "nearest"});
}

function showQuestion() {
  const {text, hint, choices} = questions()[question] ?? {};
  const isLast = question + 1 >= questions().length;
  const hadFocus = byId("quiz").contains(document.activeElement);

  byId("quiz").hidden = !text;
  byId("question").textContent = text ?? "";
  byId("hint").textContent = hint ?? "";
  byId("choices").replaceChildren(...(choices ?? []).map(choice =>
    button(choice.text, event => answer(event.currentTarget, choice))));
  byId("verdict").replaceChildren();
  byId("go-on").hidden = true;
  byId("go-on").firstChild.hidden = isLast;
  byId("go-on").lastChild.hidden = !isLast;
  if (hadFocus) byId(text ? "question" : "forward").focus({preventScroll: true});
}

byId("go-on").onclick = () => {
  if (++question < questions().length) return showQuestion();
  goToStep(step + 1);
  byId("pictures").scrollIntoView({block: "nearest"});
};

// Steps and pages. The address says which is on screen, so that a link opens there.

const address = () => isLesson ? `#page=${page + 1}&step=${step}` : `#step=${step}`;

// Browsers refuse this in some frames, and when it comes too often.
function remember(method) {
  try {
    history[method](null, "", address());
  } catch {
    // The page works without it.
  }
}

function showControls() {
  const hasSteps = data.lastStep > data.firstStep;
  const slider = byId("slider");
  byId("stepping").hidden = !hasSteps;
  byId("help").hidden = !data.sides[0].holdings;
  byId("help").lastChild.hidden = !hasSteps;
  Object.assign(slider, {min: data.firstStep, max: data.lastStep, value: step});
  slider.style.visibility = data.predicts ? "hidden" : "";
  slider.setAttribute("aria-valuetext", data.sides[0].steps[step - data.firstStep].heading ?? "");
  disable("reset", step === data.firstStep);
  disable("back", step === data.firstStep);
  disable("forward", step === data.lastStep);
  for (const link of document.querySelectorAll("[data-keeps-step]")) link.hash = address();
  if (!isLesson) return;
  byId("place").textContent = `${page + 1} / ${sections.length}`;
  disable("previous", page === 0);
  disable("next", page === sections.length - 1);
  byId("next").classList.toggle("main", step >= data.lastPrintedStep);
}

function showStep() {
  question = 0;
  if (selected?.name[0] === "v") selected = null;
  showPictures();
  showWords();
  showSelected();
  showQuestion();
  showControls();
}

function goToStep(wanted) {
  if (!data || clamp(wanted, data.firstStep, data.lastStep) === step) return;
  const old = pictures();
  const moves = wanted === step + 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  step = clamp(wanted, data.firstStep, data.lastStep);
  showStep();
  if (moves)
    pictures().forEach((svg, i) =>
      animate(svg, old[i], data.sides[i].moves?.[step - data.firstStep] ?? []));
  remember("replaceState");
}

async function showPage(number, wantedStep) {
  page = number;
  const loaded = unpacked[number] ??= await unpack(sections[number]);
  if (page !== number) return;
  data = loaded;
  step = clamp(wantedStep ?? data.openingStep, data.firstStep, data.lastStep);
  selected = null;
  sections.forEach((section, i) => section.hidden = i !== page);
  if (data.opensCode) byId("code").open = true;
  if (data.explanation) byId("explanation").open = true;
  fitPictures();
  showStep();
}

async function turnPage(by) {
  if (!sections[page + by]) return;
  await showPage(page + by);
  remember("pushState");
  scrollTo(0, 0);
  sections[page].firstChild.focus({preventScroll: true});
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const numberOf = name => /^\d+$/.test(fields.get(name)) ? Number(fields.get(name)) : undefined;
  return showPage(clamp((numberOf("page") ?? 1) - 1, 0, sections.length - 1),
    fields.get("step") === "end" ? Infinity : numberOf("step"));
}

byId("reset").onclick = () => goToStep(0);
byId("back").onclick = () => goToStep(step - 1);
byId("forward").onclick = () => goToStep(step + 1);
byId("slider").oninput = ({target}) => goToStep(target.valueAsNumber);
if (isLesson) {
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
}
for (const details of document.querySelectorAll("#words details"))
  details.ontoggle = () => data && showDetails();

// The keyboard, and the site's menus

function closeMenus(except) {
  for (const menu of document.querySelectorAll("nav details")) menu.open &&= menu.contains(except);
}

// A presenter's clicker sends Page Down and Page Up, so these go on to the next page of a lesson.
const advance = () => step < data.lastStep ? goToStep(step + 1) : turnPage(1);
const retreat = () => step > data.firstStep ? goToStep(step - 1) : turnPage(-1);
const keys = {
  ArrowRight: () => goToStep(step + 1),
  ArrowLeft: () => goToStep(step - 1),
  Home: () => goToStep(0),
  End: () => goToStep(Infinity),
  PageDown: advance,
  PageUp: retreat,
  " ": advance,
};

addEventListener("keydown", event => {
  if (!data || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key === "Escape") {
    closeMenus(null);
    select();
  }
  const canMove = isLesson || data.lastStep > data.firstStep;
  const isTaken = event.key === " " && event.target.closest("button, summary");
  if (canMove && !isTaken && Object.hasOwn(keys, event.key)) {
    event.preventDefault();
    keys[event.key]();
  }
});
addEventListener("click", ({target}) => closeMenus(target));

// Paper gets every step, and every page of a lesson.

function printedSteps(shown) {
  const printed = [];
  const layoutIndex = shown.sides[0].layouts.length - 1;
  for (let at = shown.openingStep; at <= shown.lastPrintedStep; at++) {
    const index = at - shown.firstStep;
    const numbers = shown.sides.flatMap(side => side.layouts[layoutIndex].legends?.[index] ?? []);
    printed.push(element("div", [
      ...captionOf(shown, index, true),
      element("div", figuresOf(shown, index, layoutIndex), "figures"),
      element("ul", legendOf(shown, numbers), "legend"),
      ...(shown.questions?.[index] ?? []).slice(0, 1).map(({text}) => element("p", text)),
    ], "printed"));
  }
  return printed;
}

addEventListener("beforeprint", () => byId("paper").replaceChildren(...sections.flatMap(
  (section, i) => [
    ...[...section.children].filter(child => child.tagName !== "SCRIPT")
      .map(child => child.cloneNode(true)),
    ...unpacked[i] ? printedSteps(unpacked[i]) : [],
  ])));
addEventListener("afterprint", () => byId("paper").replaceChildren());

// The start

// The width also changes when a scroll bar appears.
function refit() {
  const before = layout;
  fitPictures();
  if (layout === before) return;
  showPictures();
  markSelected();
}

async function start() {
  byId("needs").hidden = typeof DecompressionStream !== "undefined";
  await followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("resize", refit);
  new ResizeObserver(refit).observe(document.querySelector("header"));

  // Printing cannot wait for this.
  for (const [i, section] of sections.entries()) unpacked[i] ??= await unpack(section);
}

start();
