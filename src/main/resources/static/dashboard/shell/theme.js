import { useLayoutEffect, useState } from "preact/hooks";
import { select } from "../ui/form.js";

const THEME = "coldvac.theme";

export function ThemeChoice() {
  const [theme, setTheme] = useState(localStorage.getItem(THEME) ?? "light dark");
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
    localStorage.setItem(THEME, theme);
  }, [theme]);
  return select("theme", [["light dark", "System theme"], ["light", "Light"], ["dark", "Dark"]], { chosen: theme, onChoice: setTheme, spoken: "Theme" });
}
