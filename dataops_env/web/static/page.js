// The masthead and the reference tabs, which come as HTML.

import { serverAddress } from "./api.js";
import { button, copy } from "./dom.js";

export function mount(root) {
  const onClick = (selector, run) => root.querySelectorAll(selector).forEach((each) => (each.onclick = run));
  onClick("[data-theme]", () => document.body.classList.toggle("dark"));
  onClick("[data-jump]", ({ target }) =>
    document.getElementById(target.dataset.jump).scrollIntoView({ behavior: "smooth" }));
  for (const block of root.querySelectorAll("[data-example]")) {
    block.textContent = block.textContent
      .replaceAll("http://SERVER", serverAddress)
      .replaceAll("ws://SERVER", serverAddress.replace(/^http/, "ws"));
    const copier = button("Copy", async () => (await copy(block)) && (copier.textContent = "Copied"), { kind: "quiet" });
    block.previousElementSibling.append(copier);
  }
}
