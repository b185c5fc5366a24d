/**
 * Reloading a page without getting in the way of a login.
 *
 * A login ends the old token before its answer brings the new cookie. A tab that reloaded in between would be
 * given a guest's cookie over it. So the tab that logs in leaves a note, and all tabs wait until it has gone.
 */

const NOTE = "changing-account-until";

/** @template T @param {() => Promise<T>} change */
export async function changingAccount(change) {
  localStorage.setItem(NOTE, String(Date.now() + 30_000));
  try {
    return await change();
  } finally {
    localStorage.removeItem(NOTE);
  }
}

let reloading = false;

export async function reload() {
  if (reloading) return;
  reloading = true;
  do await new Promise((resolve) => setTimeout(resolve, 50));
  while (Date.now() < Number(localStorage.getItem(NOTE)));
  location.reload();
}

/** For a page whose login or link has ended. The fragment goes too, since it holds the user's setup. */
export function leave() {
  // The page is empty by now, so no part of it may ask to stay.
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true });
  history.replaceState(null, "", location.pathname + location.search);
  reload();
}
