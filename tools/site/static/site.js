// The two buttons of a page: the contents on a narrow screen, and hiding the code.
const menu = document.getElementById("menu");
const contents = document.getElementById("contents");
menu.addEventListener("click", () => {
  menu.ariaExpanded = String(menu.ariaExpanded !== "true");
});
contents.addEventListener("click", () => {
  menu.ariaExpanded = "false";
});
contents.querySelector("[aria-current]")?.parentElement.scrollIntoView({ block: "nearest" });

document.getElementById("code")?.addEventListener("click", ({ target }) => {
  target.textContent = document.body.classList.toggle("no-code") ? "Show code" : "Hide code";
});
