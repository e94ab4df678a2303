
// A row of controls is one stop for Tab, and the arrow keys move within it.

for (const row of all("[data-toolbar]")) {
  const stops = all("a, summary", row);
  const enter = stop => stops.forEach(one => { one.tabIndex = one === stop ? 0 : -1; });
  row.role = "toolbar";
  enter(row.querySelector("[aria-current=page]") ?? stops[0]);
  row.addEventListener("focusin", ({ target }) => stops.includes(target) && enter(target));
  row.addEventListener("keydown", event => {
    const place = stops.indexOf(event.target);
    const wanted = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
    if (place < 0 || wanted === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    stops.at(wanted % stops.length).focus();
  });
}

// A menu closes when the reader turns to something else.

for (const name of ["click", "focusin"]) {
  document.addEventListener(name, ({ target }) => all(".menu[open]").forEach(menu => {
    // A click on a menu's plain text gives the focus to what holds the menu.
    menu.open = menu.contains(target) || (name === "focusin" && target.contains(menu));
  }));
}
document.addEventListener("keydown", ({ key }) => key === "Escape" && all(".menu[open]").forEach(menu => {
  menu.open = false;
  menu.querySelector("summary").focus();
}));

// What is new since the last visit. A visit ends after half an hour away, so a reload keeps its marks.
// `seen` and `latest` are times of the data, of the last visit and of this one; only `active` is by the clock.

const AWAY = 30 * 60_000;

function markWhatIsNew(allRead = false) {
  const note = document.querySelector(".since");
  if (!note) return;
  const { now, reader } = note.dataset, key = `buzz visit ${reader}`;
  let seen, latest, active;
  try {
    ({ seen, latest, active } = JSON.parse(localStorage.getItem(key)) ?? {});
    if (Date.now() - active > AWAY) seen = latest;
    // The week can be a little behind the front page. Data from long before is another replay's.
    if (now && (!latest || Date.parse(latest) - Date.parse(now) > 24 * 3_600_000)) seen = latest = now;
    if (now > latest) latest = now;
    if (allRead) seen = latest;
    localStorage.setItem(key, JSON.stringify({ seen, latest, active: Date.now() }));
  } catch {
    return; // the browser keeps nothing for this site
  }
  all(".fresh").forEach(badge => {
    // All the turns of a new story are new, which need not be said.
    const story = badge.closest(".story")?.querySelector(".fresh");
    badge.hidden = !(badge.dataset.at > seen) || Boolean(story && story !== badge && !story.hidden);
  });
  const count = all("article:has(.fresh:not([hidden]))").length, [text, button] = note.children;
  text.textContent = text.dataset.text.replace("#", count);
  button.onclick = () => markWhatIsNew(true);
  note.hidden = !count;
}
markWhatIsNew();

// The list of turns keeps up while it is in sight. It never moves under a reader: then a button offers what has come.

const POLL = 2 * 60_000, offer = document.querySelector(".waiting button");

async function fetchTurns() {
  if (document.hidden) return;
  const reply = await fetch(location.href).catch(() => null);
  const next = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("turns");
  if (!next) return; // the next poll tries again
  const list = document.getElementById("turns"), names = within => all(".entry", within).map(one => one.dataset.turn);
  const shown = new Set(names(list)), count = names(next).filter(name => !shown.has(name)).length;
  const show = () => {
    list.replaceWith(next);
    offer.hidden = true;
    markWhatIsNew();
  };
  if (!scrollY && !list.matches(":hover, :focus-within") && !offer.matches(":focus")) return show();
  offer.hidden = !count;
  offer.textContent = offer.dataset.text.replace("#", count);
  offer.onclick = () => {
    show();
    scrollTo(0, 0);
    next.querySelector(".entry a")?.focus();
  };
}

if (offer) {
  setInterval(fetchTurns, POLL);
  document.addEventListener("visibilitychange", fetchTurns);
}
