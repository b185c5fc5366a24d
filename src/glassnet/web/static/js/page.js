/** What every page has: the theme switch, messages, and the explanation of the control in use. */

import { leave } from "./reloading.js";

/** @param {string} className @param {string} role */
function floating(className, role) {
  const element = Object.assign(document.createElement("div"), { className, role, popover: "manual" });
  return document.body.appendChild(element);
}

const toasts = floating("toasts", "status");
const explanation = floating("explanation", "tooltip");
explanation.id = "explanation";
let explaining = 0;

/** @param {string} text @param {string} kind */
function toast(text, kind) {
  const note = Object.assign(document.createElement("p"), { className: `note ${kind}`, textContent: text });
  toasts.hidePopover(); // showing it anew lifts it above any open dialog
  toasts.showPopover();
  toasts.replaceChildren(...[...toasts.children].filter((old) => old.textContent !== text).slice(-2), note);
  setTimeout(() => note.remove(), 3000 + 50 * text.length);
}

/** Where the parts are stacked, scroll one into view. @param {string} selector */
function reveal(selector) {
  if (!matchMedia("(max-width: 1100px)").matches) return;
  const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
  document.querySelector(selector)?.scrollIntoView({ block: "nearest", behavior });
}

function switchTheme() {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
  dispatchEvent(new Event("theme"));
}

/** Explain the control around `target` after a delay, or nothing. @param {EventTarget | null} target */
function explain(target, delay = 0) {
  clearTimeout(explaining);
  explanation.hidePopover();
  const control = target instanceof Element ? target.closest("[data-help]") : null;
  if (!(control instanceof HTMLElement) || !control.dataset.help) return;
  explaining = window.setTimeout(() => {
    if (!control.isConnected) return;
    explanation.textContent = control.dataset.help ?? "";
    explanation.insertAdjacentHTML("beforeend", control.dataset.formula ?? ""); // MathML made by the server
    explanation.showPopover();
    const box = control.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = explanation;
    const below = box.bottom + height + 12 < innerHeight;
    explanation.style.left = `${Math.max(8, Math.min(box.left, innerWidth - width - 8))}px`;
    explanation.style.top = `${below ? box.bottom + 6 : box.top - height - 6}px`;
  }, delay);
}

addEventListener("pointerover", (event) => event.pointerType === "mouse" && explain(event.target, 600));
addEventListener("pointerdown", (event) => {
  const onLabel = event.target instanceof Element && event.target.closest("label");
  explain(event.pointerType === "mouse" ? null : event.target, onLabel ? 0 : 500); // tap a label, or hold anything
});
addEventListener("pointerup", () => clearTimeout(explaining));
addEventListener("keyup", (event) => explain(event.key === "Tab" ? event.target : null, 600));
addEventListener("scroll", () => explain(null), true);

// When the focused control is rebuilt or removed, focus moves to its namesake, a marked heir or the nearest thing left.
/** @type {Element[]} */
let focusPath = [];
const nameOf = (/** @type {Element} */ element) =>
  element.ariaLabel ?? /** @type {HTMLInputElement} */ (element).labels?.[0]?.textContent ?? element.textContent;
addEventListener("focusin", (event) => (focusPath = event.composedPath().filter((node) => node instanceof Element)));
new MutationObserver(() => {
  const [lost] = focusPath;
  if (!lost || lost.isConnected || document.activeElement !== document.body) return;
  for (const around of focusPath.filter((element) => element.isConnected)) {
    const controls = [...around.querySelectorAll("button, a[href], input, select, textarea")].filter((c) =>
      c.checkVisibility(),
    );
    const heir =
      controls.find((control) => nameOf(control) === nameOf(lost)) ??
      around.querySelector("[data-heir]") ??
      controls[0];
    if (heir instanceof HTMLElement) return heir.focus({ preventScroll: true });
  }
}).observe(document.body, { childList: true, subtree: true });

// Back and Forward may bring a page out of the browser's memory, and by then somebody else may be at the computer.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  document.body.style.display = "none";
  location.reload();
});

Object.assign(window, { glassnet: { leave, toast, reveal, switchTheme } });
