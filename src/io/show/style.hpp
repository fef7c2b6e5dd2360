#pragma once

#include <string_view>

namespace headwater::show {

inline constexpr std::string_view page_style = R"css(
:root { color-scheme: light; --ink: #22303a; --soft: #5d6b75; --line: #e2e4e2; --good: #1d7a4c; --bad: #c22f2f }
body { margin: 0; background: #f6f5f1; color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 1000px; margin: auto; padding: 28px 20px 60px; overflow-wrap: anywhere }
section { margin: 20px -20px; padding: 20px; background: #fff; border-radius: 10px; box-shadow: 0 1px 3px #0002 }
h1 { margin: 0; font-size: 32px; line-height: 1.25 }
h2 { margin: 0 0 12px; font-size: 21px }
h3 { margin: 22px 0 6px; font-size: 16px }
a { color: #1c62a3 }
p { margin: 6px 0 }
small, header p, figcaption, th, .tiles { color: var(--soft) }
nav a { margin-right: 16px }
.passed { color: var(--good) }
.failed { color: var(--bad) }
.tiles { display: flex; flex-wrap: wrap; gap: 10px 28px; margin: 16px 0; font-size: 13px }
.tiles b { display: block; color: var(--ink); font-size: 22px; font-weight: 600 }
section .tiles b { font-size: 18px }
.scroll { overflow-x: auto }
.long { max-height: 460px; overflow-y: auto }
.long th { position: sticky; top: 0; background: #fff }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 5px 12px 5px 0; border-bottom: 1px solid var(--line); text-align: left; overflow-wrap: break-word }
th { font-weight: 500 }
td svg { width: 100px }
.check { padding: 10px 0; border-top: 1px solid var(--line) }
.check h3 { display: inline; margin: 0 12px }
.verdict { display: inline-block; min-width: 76px; border: 1px solid; border-radius: 12px; padding: 0 6px;
  font-size: 13px; font-weight: 600; text-align: center }
.disc { padding: 1px 7px; border-radius: 10px; background: var(--bad); color: #fff; font-size: 12px;
  white-space: nowrap; scroll-margin: 40vh }
.disc:target { outline: 3px solid #f5b942 }
figure { margin: 0 }
figcaption { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 8px 0; font-size: 13px }
figcaption svg { display: inline; width: 22px; margin-right: 6px }
.map { margin: auto; overflow: hidden; border-radius: 6px }
.sections { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 14px; font-size: 13px }
svg { display: block }
path { fill: none; stroke-linejoin: round }
text { fill: var(--soft); font-size: 11.5px }
.title { fill: var(--ink); font-size: 12.5px; font-weight: 600 }
.end { text-anchor: end }
.middle { text-anchor: middle; dominant-baseline: central }
.letter, .name { fill: var(--ink); font-size: 13px; font-weight: 700; stroke: #fffc; stroke-width: 3;
  stroke-linejoin: round; paint-order: stroke }
.name { fill: #123f73; font-size: 15px; font-style: italic }
.place { fill: var(--ink); font-size: 13px; font-style: normal }
.kept { fill: #9e3e5440; stroke: #9e3e54 }
.footprint { fill: #7a3fc426; stroke: #7a3fc4; stroke-width: 1.5 }
.existing { stroke: #484442; stroke-width: 2.5 }
.planned { stroke: #e87818; stroke-width: 2.5 }
.rule { stroke: #22303a18 }
.section { stroke: #22303a55; stroke-dasharray: 2 3 }
.across { stroke: var(--ink); stroke-width: 1.5 }
.sketch { stroke: #b5179e; stroke-width: 1.6; stroke-dasharray: 6 4 }
.solved { stroke: #0c3466; stroke-width: .8 }
.tunnel { stroke: #184280; stroke-width: 2; stroke-dasharray: 5 3 }
.old { stroke: #a0743c; stroke-width: 1.2; stroke-dasharray: 4 2 }
.bed { stroke: #4a4036; stroke-width: 1.1 }
.surface { stroke: #1c6fb8; stroke-width: 1.5 }
.earth { fill: #cdbb9655 }
.water { fill: #8cc4e8d8 }
.cut { fill: #eb925acc }
.fill { fill: #4aab82cc }
.reach { fill-opacity: .22 }
.rapids { fill: #19b5c2 }
.fall { fill: #e0307a }
.broad { fill: #e6c019 }
.lake { fill: #2f6fe0 }
.underground { fill: #6a55b5 }
.overrun { fill: #777 }
.dots { stroke: var(--bad); stroke-width: 5; stroke-linecap: round }
.fault circle { fill: var(--bad); stroke: #fff; stroke-width: 1.5 }
.fault text { fill: #fff; font-size: 10px; font-weight: 700 }
@media print { .long { max-height: none } body { background: none } section { box-shadow: none }
  figure, .check { break-inside: avoid } }
)css";

} // namespace headwater::show
