import { find } from "./parts/dom.js";
import { View } from "./parts/view.js";
import { call } from "./views/call.js";
import { camera } from "./views/camera.js";
import { device } from "./views/device.js";
import { file } from "./views/file.js";
import { screen } from "./views/screen.js";

const views = Object.entries({ camera, screen, call, file, device }).map(([name, setUp]) => {
  const view = new View(find(document, `#${name}`));
  setUp(view);
  return { name, view, tab: find<HTMLButtonElement>(document, `#${name}-tab`) };
});

/** Leaving a view stops it, so that no camera stays on out of sight. */
function show(): void {
  const chosen = views.find(({ name }) => location.hash === `#${name}`) ?? views[0];
  for (const each of views) {
    const isChosen = each === chosen;
    each.tab.setAttribute("aria-selected", String(isChosen));
    each.tab.tabIndex = isChosen ? 0 : -1;
    each.view.root.hidden = !isChosen;
    if (!isChosen) each.view.stop();
  }
}

for (const [index, { name, tab }] of views.entries()) {
  tab.onclick = () => {
    history.replaceState(null, "", `#${name}`);
    show();
  };
  tab.onkeydown = (event) => {
    const place = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const next = place === undefined ? undefined : views.at(place % views.length);
    if (!next) return;
    event.preventDefault();
    next.tab.focus();
    next.tab.click();
  };
}
addEventListener("hashchange", show);
show();
