import { call } from "./client.js";

/** Has the browser download an address by itself, so that nothing of it is held in the page. @param {string} href */
export function saveLink(href, fileName = "") {
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
}

/** For a small reply. Fetched rather than linked, because a link cannot carry the token. @param {string} route @param {string} fileName */
export async function saveReply(route, fileName) {
  const href = URL.createObjectURL(await call(route));
  saveLink(href, fileName);
  URL.revokeObjectURL(href);
}
