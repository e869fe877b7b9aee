// @ts-check
// Follows a task's output into each element with data-source, and only ever as text.

const TAIL_BYTES = 64 * 1024;
const KEPT_CHARACTERS = 256 * 1024;
// biome-ignore lint/suspicious/noControlCharactersInRegex: each such code begins with an escape.
const TERMINAL_CODE = /\x1b\[[0-9;?]*[A-Za-z]/g;

/** @type {WeakSet<Element>} */
const followed = new WeakSet();

/** @param {number} millis */
const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));

/**
 * @param {HTMLElement} pane
 * @param {string} more
 */
function append(pane, more) {
  const atEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 8;
  pane.textContent = (pane.textContent + more)
    .replace(TERMINAL_CODE, "")
    // A progress bar draws its line again after each carriage return.
    .split("\n")
    .map((line) => line.slice(line.lastIndexOf("\r", line.length - 2) + 1))
    .join("\n")
    .slice(-KEPT_CHARACTERS);
  if (atEnd) {
    pane.scrollTop = pane.scrollHeight;
  }
}

/** @param {HTMLElement} pane */
async function follow(pane) {
  const note = /** @type {Element} */ (pane.nextElementSibling);
  const decoder = new TextDecoder();
  let offset = 0;
  let pause = 0;
  for (; pane.isConnected; await sleep(pause)) {
    if (pause > 0 && !isWatched()) {
      continue;
    }
    pause = Math.min(5000, pause + 500);
    // Asked before the read, so that what is written in between is not missed.
    const ended = pane.hasAttribute("data-ended") || !document.querySelector("main[data-live]");
    try {
      const answer = await fetch(`${pane.dataset.source}&offset=${offset}&tail=${TAIL_BYTES}`);
      note.textContent = answer.ok ? "" : `No output: ${causeOf(answer.status, await answer.text())}.`;
      if (!answer.ok) {
        if (answer.status < 429) {
          return;
        }
        continue;
      }
      const skipped = Number(answer.headers.get("Candor-Dropped-Bytes"));
      const bytes = await answer.arrayBuffer();
      offset += skipped + bytes.byteLength;
      pane.dataset.read = "some";
      if (skipped + bytes.byteLength > 0) {
        const cause = answer.headers.get("Candor-Dropped-Because");
        const gap = `[${skipped} bytes left out${cause ? `, because ${cause}` : ""}]\n`;
        append(pane, (skipped > 0 ? gap : "") + decoder.decode(bytes, { stream: true }));
        pause = 1000;
      } else if (ended) {
        pane.dataset.read = "all";
        return;
      }
    } catch {
      note.textContent = "No output: the server does not answer.";
    }
  }
}

function followNewPanes() {
  for (const pane of document.querySelectorAll("[data-source]")) {
    if (pane instanceof HTMLElement && !followed.has(pane)) {
      followed.add(pane);
      follow(pane);
    }
  }
}

document.addEventListener("htmx:afterSettle", followNewPanes);
followNewPanes();
