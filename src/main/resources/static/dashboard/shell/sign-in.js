import { h } from "preact";
import { call, token } from "../api/client.js";
import { field, Form, input, textOf } from "../ui/form.js";
import { heading } from "../ui/widgets.js";

export function signIn() {
  /** @param {FormData} data */
  const submit = async (data) => {
    await call("access", {}, textOf(data, "token"));
    token.set(textOf(data, "token"));
  };
  const hint = "The read token looks; the operate token also changes and downloads. It is kept until this tab closes.";
  return h("section", { class: "card stack narrow" },
    heading("Sign in", "This service shows nothing without a token."),
    h(Form, { action: "Sign in", submit }, field("Token", input("token", { type: "password", required: true, pattern: "[ -~]+" }), hint)));
}
