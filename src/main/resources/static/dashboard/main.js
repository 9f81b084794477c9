import { h, render } from "preact";
import { App } from "./shell/app.js";

render(h(App, null), /** @type {HTMLElement} */ (document.getElementById("app")));
