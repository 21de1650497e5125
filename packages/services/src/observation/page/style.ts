import { html } from "./html.js";

export const STYLE = html`<style>
:root {
  color-scheme: light dark;
  --text: #1d2329; --faint: #5d6873; --page: #ffffff; --panel: #f3f5f7; --line: #d9dee3;
  --completed: #21804b; --running: #2468c7; --partial: #9a6700; --failed: #c4352b; --stopped: #6b7480;
}
@media (prefers-color-scheme: dark) {
  :root {
    --text: #e3e7eb; --faint: #98a3ae; --page: #14181c; --panel: #1e242a; --line: #333c45;
    --completed: #55c088; --running: #6aa6f5; --partial: #dfae45; --failed: #f2796f; --stopped: #98a3ae;
  }
}
* { box-sizing: border-box; }
body { max-width: 76rem; margin: 0 auto; padding: 2rem 1.25rem; font: 15px/1.5 system-ui, sans-serif;
  color: var(--text); background: var(--page); overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.4rem; }
h2 { margin: 2rem 0 .5rem; font-size: 1.05rem; }
a { color: inherit; text-decoration: none; }
a:hover { text-decoration: underline; }
pre { margin: .25rem 0 0; font: 13px/1.45 ui-monospace, monospace; white-space: pre-wrap; }
img { display: block; max-width: 100%; margin-top: .5rem; }
summary { cursor: pointer; }
.faint { color: var(--faint); font-weight: normal; }
.completed { color: var(--completed); } .running { color: var(--running); } .partial { color: var(--partial); }
.failed { color: var(--failed); } .stopped, .unfinished { color: var(--stopped); }

.totals { display: flex; flex-wrap: wrap; gap: .75rem; margin: 1.25rem 0 0; }
.totals div { flex: 1 0 8rem; padding: .6rem .9rem; border-radius: 6px; background: var(--panel); }
.totals dt { color: var(--faint); font-size: .85rem; }
.totals dd { margin: 0; font-size: 1.25rem; font-weight: 600; }

.timeline { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th { color: var(--faint); font-size: .85rem; font-weight: normal; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--line); text-align: left; white-space: nowrap; }
td:first-child { max-width: 22rem; overflow: hidden; text-overflow: ellipsis; }
.number { text-align: right; }
.axis { width: 45%; min-width: 12rem; }
.axis span { float: right; }
.track { position: relative; height: .8rem; margin-right: 3px; }
.track i { position: absolute; height: 100%; min-width: 3px; border-radius: 2px; background: currentColor; }

.agent { margin: .4rem 0; padding: .5rem .9rem; border: 1px solid var(--line); border-radius: 6px; }
.item { margin: .7rem 0; padding: .1rem 0 .1rem .8rem; border-left: 3px solid var(--line); }
.item h3, .item summary { margin: 0; font-size: .85rem; font-weight: 600; }
.item details { margin-top: .25rem; }
.item details pre { max-height: 30rem; padding: .6rem; overflow: auto; border-radius: 4px; background: var(--panel); }
.mail { border-color: var(--running); } .reply { border-color: var(--completed); }
.rewound, .waiting { border-left-style: dotted; opacity: .65; }
.prose { white-space: pre-wrap; }
</style>`;
