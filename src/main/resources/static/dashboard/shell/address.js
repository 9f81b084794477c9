import { Shared, useShared } from "../api/shared.js";

const fragment = new Shared(location.hash);
addEventListener("hashchange", () => fragment.set(location.hash));

/** The parts of `#/SECTION/ID?QUERY`. All that a page shows follows from them, so Back and reload return to it. */
export function useAddress() {
  const [route, query = ""] = useShared(fragment).split("?");
  const [, section = "images", id = ""] = route.split("/").filter((part) => part);
  // Unlike decodeURIComponent, this takes a stray percent sign.
  return { section, id: new URLSearchParams(`id=${id}`).get("id") ?? "", query: new URLSearchParams(query) };
}

/** @param {string} address */
export function go(address) {
  location.hash = address;
  // The event comes later, and what is pressed meanwhile would act on the page that was left.
  fragment.set(location.hash);
}
