
// The offline file's table of days is sorted and filtered here. A served page asks the server instead.

for (const form of served ? [] : all(".day-filters")) {
  const section = form.parentElement, rows = all("tr[data-keys]", section), heads = all("th:has(.sorts)", section);
  const keys = new Map(rows.map(row => [row, JSON.parse(row.dataset.keys)]));
  const causesOf = row => document.getElementById(row.querySelector("a").getAttribute("href").slice(1)).textContent;
  form.addEventListener("submit", event => event.preventDefault());
  form.addEventListener("input", () => {
    const { month, city, shown, q } = Object.fromEntries(new FormData(form));
    const words = q.toLowerCase().split(/\s+/).filter(Boolean);
    for (const [row, [date, place]] of keys) {
      row.hidden = !(date.startsWith(month) && (!city || city === place) && row.dataset.kinds.includes(shown)
        && words.every(word => causesOf(row).toLowerCase().includes(word)));
    }
    section.querySelector(".no-match").hidden = rows.some(row => !row.hidden);
  });
  heads.forEach((head, column) => head.firstElementChild.addEventListener("click", () => {
    const rising = head.ariaSort ? head.ariaSort === "descending" : !head.matches(".number");
    const key = row => keys.get(row)[column], order = (a, b) => (key(a) > key(b)) - (key(a) < key(b));
    heads.forEach(one => { one.ariaSort = one !== head ? null : rising ? "ascending" : "descending"; });
    const body = head.closest("tbody");
    [...rows].sort((a, b) => rising ? order(a, b) : order(b, a)).forEach(row => body.append(row));
  }));
}
