// Keys, and watching a run in progress. Every page also works without this script.

const rows = [...document.querySelectorAll("tbody tr")];
let selected = -1;

// The selected row is the one that has the focus, however that got there.
function mark(number) {
  rows[selected]?.classList.remove("selected");
  selected = number;
  rows[selected]?.classList.add("selected");
}
document.addEventListener("focusin", (event) => mark(rows.indexOf(event.target.closest("tr"))));
document.addEventListener("focusout", () => mark(-1));

function select(number) {
  const row = rows[Math.min(Math.max(number, 0), rows.length - 1)];
  (row?.querySelector("[data-open]") ?? row?.querySelector("a, button"))?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || (event.altKey && event.key.match(/\w/))) return;
  if (event.target.matches("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const step = { j: 1, k: -1 }[event.key];
  if (step) return select(selected + step);
  if (event.repeat) return; // a held key must not judge one belief after another
  const verdict = { a: ".accept", r: ".reject" }[event.key];
  const target =
    (verdict && rows[selected]?.querySelector(verdict)) ||
    document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

for (const choice of document.querySelectorAll("select[data-submit]")) {
  choice.addEventListener("change", () => choice.form.requestSubmit());
}

// A verdict reloads the page; keep the reader's place in it.
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || !rows.length) return;
  sessionStorage.setItem("place", JSON.stringify({ page: location.href, selected, top: scrollY }));
});
const place = JSON.parse(sessionStorage.getItem("place"));
sessionStorage.removeItem("place");
if (place?.page === location.href) {
  if (place.selected >= 0) select(place.selected);
  scrollTo(0, place.top);
}

setInterval(async () => {
  const status = await fetch("/status").then((response) => response.json()).catch(() => null);
  if (!status || String(status.iteration) === document.body.dataset.iteration) return;
  if ("follow" in document.body.dataset) return location.reload();
  const news = document.getElementById("news");
  news.firstChild.textContent = `Iteration ${status.iteration} has ended.`;
  news.hidden = false;
}, 2000);
