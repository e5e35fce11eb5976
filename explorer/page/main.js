// Starts the page: its tabs, its theme, and the job that the address names.

import { readAddress, writeAddress } from "./core/address.js";
import { App } from "./core/app.js";
import { byId, h, put } from "./core/dom.js";
import { keep, recall } from "./core/store.js";
import { explore } from "./jobs/explore.js";
import { idea } from "./jobs/idea.js";
import { learn } from "./jobs/learn.js";
import { Lesson } from "./jobs/lesson.js";
import { Practice } from "./jobs/practice.js";
import { Review } from "./jobs/review.js";
import { See } from "./jobs/see.js";
import { Setup } from "./jobs/setup.js";
import { iconButton } from "./parts/controls.js";
import { connectMovesPlayed } from "./parts/moves-played.js";

/** A tab opens the first of its jobs. A phone shows only the first word of its label. */
const TABS = [
  { label: "Explore", jobs: ["explore", "setup"] },
  { label: "See the ending", jobs: ["see"] },
  { label: "Learn and practise", jobs: ["learn", "lesson", "practice"] },
  { label: "Review games", jobs: ["review"] },
  { label: "Try an idea", jobs: ["idea"] },
];

const app = new App({
  explore,
  setup: (app, life) => new Setup(app, life),
  see: (app, life) => new See(app, life),
  learn,
  lesson: (app, life) => new Lesson(app, life),
  practice: (app, life) => new Practice(app, life),
  review: (app, life) => new Review(app, life),
  idea,
});

function connectTabs() {
  const links = TABS.map(({ label }) => {
    const [word, ...rest] = label.split(" ");
    return h("a", { "aria-label": label }, word, h("span", {}, ` ${rest.join(" ")}`));
  });
  put(byId("tabs"), links);
  app.addEventListener("change", () => {
    for (const [place, { label, jobs }] of TABS.entries()) {
      const isOpen = jobs.includes(app.jobName);
      links[place].href = writeAddress({ ...app.address, job: jobs[0], extras: {} });
      links[place].ariaCurrent = isOpen ? "page" : null;
      if (isOpen) document.title = `${label} · Endlore`;
    }
  });
}

function connectTheme() {
  const page = document.documentElement;
  page.style.colorScheme = recall("theme", "");
  const toggle = () => {
    const isDark = page.style.colorScheme
      ? page.style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    page.style.colorScheme = isDark ? "light" : "dark";
    keep("theme", page.style.colorScheme);
  };
  put(byId("theme"), iconButton("Light or dark", "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5z", toggle));
}

connectTabs();
connectTheme();
connectMovesPlayed(app);
app.open(readAddress(location.hash), "replace");
