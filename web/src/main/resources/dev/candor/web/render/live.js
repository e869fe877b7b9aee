// @ts-check
// Keeps each element with data-live up to date.

/** @typedef {CustomEvent<{elt: HTMLElement, xhr: XMLHttpRequest, successful: boolean}>} Exchange */

const SHORTEST_PAUSE = 2000;
const LONGEST_PAUSE = 30000;
/** A pause is this many times as long as the answer took, which bounds what a page costs its server. */
const PAUSE_FACTOR = 20;

/** @type {WeakMap<Element, {asked: number, due: number}>} */
const turns = new WeakMap();
const pauseButton = document.getElementById("pause");
const trouble = document.getElementById("trouble");
let paused = false;

/** @returns {boolean} Whether the visitor is looking, and is not about to copy something. */
function isWatched() {
  return !paused && !document.hidden && (document.getSelection()?.isCollapsed ?? true);
}

function refresh() {
  const live = document.querySelectorAll("[data-live]");
  if (pauseButton) {
    pauseButton.hidden = live.length === 0;
  }
  for (const element of live) {
    const turn = turns.get(element) ?? { asked: 0, due: performance.now() + SHORTEST_PAUSE };
    turns.set(element, turn);
    if (isWatched() && turn.due <= performance.now()) {
      element.dispatchEvent(new Event("refresh"));
    }
  }
}

/**
 * @param {number} status 0 if there was no answer
 * @param {string} body a problem document, unless a proxy has answered
 * @returns {string}
 */
function causeOf(status, body) {
  try {
    return JSON.parse(body).detail;
  } catch {
    return status === 0 ? "the server does not answer" : `the answer was ${status}`;
  }
}

document.addEventListener("htmx:beforeRequest", (event) => {
  turns.set(/** @type {Exchange} */ (event).detail.elt, { asked: performance.now(), due: Infinity });
});

document.addEventListener("htmx:afterRequest", (event) => {
  const { elt, xhr, successful } = /** @type {Exchange} */ (event).detail;
  const now = performance.now();
  const took = now - (turns.get(elt)?.asked ?? now);
  const pause = Math.min(LONGEST_PAUSE, Math.max(SHORTEST_PAUSE, took * PAUSE_FACTOR));
  turns.set(elt, { asked: now, due: now + pause });
  if (xhr.status === 401) {
    location.reload();
  } else if (trouble) {
    trouble.hidden = successful;
    trouble.textContent = successful ? "" : `This page may be out of date: ${causeOf(xhr.status, xhr.responseText)}.`;
  }
});

pauseButton?.addEventListener("click", () => {
  paused = !paused;
  pauseButton.textContent = paused ? "Paused" : "Live";
  pauseButton.classList.toggle("paused", paused);
});

// An address that is to be shared should name only the filters in use.
document.addEventListener("formdata", (event) => {
  const fields = /** @type {FormDataEvent} */ (event).formData;
  [...fields]
    .filter(([, value]) => value === "")
    .forEach(([name]) => {
      fields.delete(name);
    });
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search instanceof HTMLElement && !document.activeElement?.matches("input, select")) {
    event.preventDefault();
    search.focus();
  }
});

// A search of many jobs comes in parts, and one that has found nothing leads on to the next.
const onward = document.querySelector("[data-onward]")?.getAttribute("data-onward");
if (onward) {
  location.replace(onward);
}

setInterval(refresh, 250);
refresh();
