export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#fff, #101317);
  --panel: light-dark(#f5f6f8, #191d23);
  --line: light-dark(#d5d9df, #363c46);
  --text: light-dark(#1d2127, #e5e8ec);
  --quiet: light-dark(#59626d, #9ca5b1);
  --accent: light-dark(#1a5fc4, #7db1f7);
  --good: light-dark(#17692f, #6ccb81);
  --bad: light-dark(#b3222c, #f98e8a);
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.55 system-ui, sans-serif; overflow-wrap: break-word; }
body > header { background: var(--panel); border-bottom: 1px solid var(--line); font-size: 14px; }
body > header > div, main { max-width: 56rem; margin: auto; padding: .75rem 1rem; }
main { padding-bottom: 4rem; }
h1 { font-size: 1.5rem; line-height: 1.25; margin: .75rem 0; font-weight: 600; }
h2, h3 { font-size: 1.05rem; margin: 1.5rem 0 .5rem; }
a { color: var(--accent); }
form { margin: 0; }
button, input, select, textarea { font: inherit; color: inherit; background: var(--page); border: 1px solid var(--line); border-radius: 6px; padding: .3rem .7rem; max-width: 100%; }
button { background: var(--panel); cursor: pointer; }
button.primary { background: var(--accent); border-color: var(--accent); color: var(--page); font-weight: 600; }
code, pre { font: 13px/1.5 ui-monospace, monospace; }
code { background: var(--panel); border-radius: 4px; padding: .1em .3em; }
pre { margin: 0; padding: .75rem; overflow-x: auto; }
pre code { padding: 0; }
summary { cursor: pointer; }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem; }
.spread { justify-content: space-between; column-gap: 1.5rem; }
.stack, .stack label { display: grid; grid-template-columns: minmax(0, 1fr); gap: .6rem; }
.stack label { gap: .2rem; }
.quiet { color: var(--quiet); }
.good { color: var(--good); }
.bad { color: var(--bad); }
.pill { border: 1px solid var(--line); border-radius: 1rem; padding: 0 .6rem; font-size: 13px; line-height: 24px; display: inline-block; }
.event { margin: .4rem 1rem; font-size: 14px; color: var(--quiet); }
.box { border: 1px solid var(--line); border-radius: 8px; margin: 1rem 0; padding: 0; list-style: none; overflow: hidden; }
.box > header { background: var(--panel); padding: .4rem 1rem; font-size: 14px; }
.box > li { padding: .6rem 1rem; }
.box > * + * { border-top: 1px solid var(--line); }
.markdown { padding: 0 1rem; display: flow-root; }
.markdown > *, .markdown details > * + * { margin: .75rem 0; }
.markdown pre { background: var(--panel); border-radius: 6px; }
.markdown table { display: block; overflow-x: auto; border-collapse: collapse; }
.markdown :is(th, td) { border: 1px solid var(--line); padding: .3rem .7rem; }
.markdown blockquote { padding-left: 1rem; border-left: 3px solid var(--line); color: var(--quiet); }
.markdown .task-list-item { list-style: none; margin-left: -1.5rem; }
.markdown img { max-width: 100%; }
.diff { display: grid; padding: .5rem 0; }
.diff span { padding: 0 1rem; }
.diff :is(.good, .bad) { background: color-mix(in srgb, currentColor 9%, transparent); }
`;
