const key = "goapher.theme";
const root = document.documentElement;

/** The page follows the system, unless the other theme was chosen. */
export function applyTheme() {
  root.dataset.theme = localStorage.getItem(key) ?? "system";
}

export function switchTheme() {
  if (localStorage.getItem(key)) localStorage.removeItem(key);
  else localStorage.setItem(key, matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark");
  applyTheme();
}
