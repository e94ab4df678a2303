// What links and forms cannot do. Without it every served page still reads and navigates.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const served = document.body.classList.contains("served");

// Fragments: the views of the offline file, and places within a page.

const focusedAt = new Map();

function focusOn(target) {
  if (!target.matches("a, button, input, summary")) target.tabIndex = -1;
  for (let box = target.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
  target.focus({ preventScroll: true });
}

function showView(view) {
  all(".view").forEach(one => { one.hidden = one !== view; });
  all(".tabs a").forEach(tab => { tab.ariaCurrent = tab.hash === `#${view.dataset.tab}` ? "page" : null; });
  document.title = view.dataset.title;
}

function follow(event) {
  const name = location.hash.slice(1), story = new URLSearchParams(name).get("story");
  // Messages link to #story=ID.
  if (served && story) return location.replace(`/story/${encodeURIComponent(story)}${location.search}`);
  let target = document.getElementById(name)
    || (name && all("[data-aliases]").find(one => one.dataset.aliases.split(" ").includes(name)));
  if (!served) {
    const gone = document.getElementById("gone");
    gone.hidden = Boolean(target) || !story;
    target ||= gone.hidden ? document.querySelector(".view") : gone;
    showView(target.closest(".view") || document.querySelector(".view:not([hidden])"));
  }
  all(".linked").forEach(one => one.classList.remove("linked"));
  if (!target || !(name || event)) return;
  const isView = target.matches(".view"), left = isView && history.state && focusedAt.get(history.state);
  focusOn(left || (isView ? target.querySelector("h1") : target));
  if (left) left.scrollIntoView({ block: "center" });
  else if (isView) scrollTo(0, 0);
  else target.scrollIntoView();
  target.closest("li, tr, .notice")?.classList.add("linked");
}

document.addEventListener("click", ({ target }) => {
  const link = !served && target.closest("main a[href^='#']");
  if (!link) return;
  history.replaceState(Date.now(), ""); // so that Back returns to this link
  focusedAt.set(history.state, link);
});
addEventListener("hashchange", follow);
follow();

// Copying a link. Where the browser refuses, the address is shown and selected.

for (const button of all("[data-copy]")) {
  button.addEventListener("click", async () => {
    const address = new URL(button.dataset.copy, location).href, note = button.nextElementSibling;
    try {
      await navigator.clipboard.writeText(address);
      note.textContent = button.dataset.done;
    } catch {
      note.textContent = address;
      getSelection().selectAllChildren(note);
    }
  });
}

// A term's note closes when the reader moves on.

document.addEventListener("focusin", ({ target }) => {
  all(".meaning").forEach(note => note === target.popoverTargetElement || note.togglePopover?.(false));
});

// Charts: the figures of the step under the pointer, or of the one reached with the arrow keys.

for (const chart of all(".chart")) {
  const [plot, cursor, readout] = [".plot", ".cursor", ".readout"].map(part => chart.querySelector(part));
  const labels = JSON.parse(chart.dataset.labels), last = labels.length - 1;
  let step = last;
  const read = wanted => {
    step = Math.max(0, Math.min(last, wanted));
    const figures = all("path[data-values]:not([hidden])", plot)
      .map(({ dataset }) => [dataset.name, JSON.parse(dataset.values)[step]])
      .map(([name, value]) => value === null ? chart.dataset.gap : `${name} ${value}`);
    readout.textContent = [labels[step], ...new Set(figures)].join(" · ");
    cursor.style.left = `${100 * step / labels.length}%`;
    cursor.hidden = false;
  };
  const point = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    read(Math.floor((clientX - left) / width * labels.length));
  };
  const clear = () => { readout.textContent = ""; cursor.hidden = true; };
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointermove", point);
  plot.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && clear());
  plot.addEventListener("pointercancel", clear);
  plot.addEventListener("focus", () => read(step));
  plot.addEventListener("blur", clear);
  plot.addEventListener("keydown", event => {
    const wanted = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last }[event.key];
    if (wanted === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    read(wanted);
  });
}

// The ticked keywords are drawn, and kept in the address.

const boxes = all("#keywords input"), ticked = () => boxes.filter(box => box.checked).map(box => box.value);

function drawWords() {
  const chart = document.querySelector("#keywords .chart"), words = ticked(), svg = chart.querySelector("svg");
  all("[data-name]", chart).forEach(one => one.toggleAttribute("hidden", !words.includes(one.dataset.name)));
  const top = Math.max(2, ...all("path:not([hidden])", chart).map(path => path.dataset.top));
  svg.setAttribute("viewBox", `0 -${top} ${svg.viewBox.baseVal.width} ${top}`);
  all(".scale", chart).forEach((label, place) => { label.textContent = top / (place + 1); });
}

const asked = new URLSearchParams(location.search).get("draw")?.split("|");
if (boxes.some(box => asked?.includes(box.value))) boxes.forEach(box => { box.checked = asked.includes(box.value); });
if (boxes.length) addEventListener("pageshow", drawWords);
boxes.forEach(box => box.addEventListener("change", () => {
  const address = new URL(location);
  address.searchParams.set("draw", ticked().join("|"));
  history.replaceState(history.state, "", address);
  drawWords();
}));

// A heat map is one stop for Tab, and the arrow keys move within it.

for (const map of all(".heat")) {
  const links = all("a", map), readout = map.parentElement.nextElementSibling;
  const enter = link => links.forEach(one => { one.tabIndex = one === link ? 0 : -1; });
  const tell = ({ target }) => { readout.textContent = target.getAttribute("aria-label") ?? ""; };
  const placeOf = link => [link.closest("tr").rowIndex, link.parentElement.cellIndex];
  enter(map.querySelector("td a") ?? links[0]);
  map.addEventListener("mouseover", event => event.target !== map && tell(event));
  map.addEventListener("focusin", event => { enter(event.target); tell(event); });
  ["mouseleave", "focusout"].forEach(name => map.addEventListener(name, () => { readout.textContent = ""; }));
  map.addEventListener("keydown", event => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [row, column] = placeOf(event.target), away = link => Math.abs(placeOf(link)[1] - column);
    const ahead = link => !move[1] || Math.sign(placeOf(link)[1] - column) === move[1];
    all("a", map.rows[row + move[0]] ?? map.rows[row]).filter(ahead).sort((a, b) => away(a) - away(b))[0]?.focus();
  });
}

// On a phone the chosen filter or section may lie past the edge of its row.

all(":is(.chips:not(.filters), .tabs) [aria-current]").forEach(({ parentElement: row, offsetLeft, offsetWidth }) => {
  if (offsetLeft + offsetWidth > row.clientWidth - 20) row.scrollLeft = offsetLeft - (row.clientWidth - offsetWidth) / 2;
});
