// By the second half of a double click, the next item may lie under the pointer. So this runs before
// any of the page is shown.

const DOUBLE_CLICK_MS = 500;

document.addEventListener("click", (event) => {
  if (!event.detail || event.target.closest("button")?.form?.method !== "post") return;
  if (event.detail > 1 || Date.now() - sessionStorage.getItem("clicked") < DOUBLE_CLICK_MS) event.preventDefault();
  else sessionStorage.setItem("clicked", Date.now());
});
