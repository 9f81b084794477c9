import { Fragment, h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { connected, isRefusal, token } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { useShared } from "../api/shared.js";
import { ExperimentPage } from "../experiments/experiment-page.js";
import { ExperimentsPage } from "../experiments/experiments-page.js";
import { ImagePage } from "../images/image-page.js";
import { ImagesPage } from "../images/images-page.js";
import { isImageName } from "../images/name.js";
import { JobPage } from "../jobs/job-page.js";
import { JobsPage } from "../jobs/jobs-page.js";
import { button, MayOperate } from "../ui/buttons.js";
import { closeDialog } from "../ui/dialog.js";
import { link, loaded, notice } from "../ui/widgets.js";
import { useAddress } from "./address.js";
import { signIn } from "./sign-in.js";
import { ThemeChoice } from "./theme.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { Access } from "../api/types.js" */

const SECTIONS = [
  { name: "images", title: "Images", List: ImagesPage, One: ImagePage },
  { name: "jobs", title: "Jobs", List: JobsPage, One: JobPage },
  { name: "experiments", title: "Experiments", List: ExperimentsPage, One: ExperimentPage },
];

/** Nothing that one token has loaded outlives it. */
export const App = () => h(Session, { key: useShared(token) });

function Session() {
  const { section, id } = useAddress();
  const isConnected = useShared(connected);
  /** @type {Resource<Access>} */
  const access = useResource("access", { every: 5000 });
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => () => {
    closeDialog();
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [section, id]);

  const allowedPage = () => loaded(access, ({ permission }) =>
    h(MayOperate.Provider, { value: permission === "operate" }, pageAt(section, id)));
  return h(Fragment, null,
    header(section, access.value),
    h("p", { id: "connection", class: "banner warn", role: "alert" },
      !isConnected && "The service does not answer: it is stopped, or the network is down. What you see may be old. Reconnecting…"),
    access.value?.permission === "read"
      && h("p", { class: "banner busy" }, "This token is read-only. To change or download anything, sign out and enter the operate token."),
    h("main", { ref: main, tabIndex: -1 }, isRefusal(access.error, 401) ? signIn() : allowedPage()));
}

/** @param {string} current @param {Access | undefined} access */
function header(current, access) {
  const sections = SECTIONS.map(({ name, title }) => h("a", { href: `#/${name}`, "aria-current": name === current ? "page" : undefined }, title));
  return h("header", null,
    h("a", { class: "brand", href: "#/images" }, h("img", { src: "dashboard/icon.svg", alt: "", width: 24, height: 24 }), "coldvac"),
    h("nav", { "aria-label": "Sections" }, sections, link("swagger-ui.html", "API")),
    access?.tokens && button("Sign out", () => token.set(null)),
    h(ThemeChoice, null));
}

/** @param {string} name @param {string} id */
function pageAt(name, id) {
  const section = SECTIONS.find((it) => it.name === name);
  // A job's id has that form too. Anything else would lead to another route of the API.
  if (!section || (id && !isImageName(id))) return notice("bad", "The dashboard has no such page.");
  return id ? h(section.One, { key: id, id }) : h(section.List, null);
}
