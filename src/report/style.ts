import { PALETTE } from "./palette.js";
import { FONT } from "./svg.js";

const colours = Object.entries(PALETTE);

function variables(scheme: 0 | 1): string {
  return `${colours.map(([name, pair]) => `--${name}:${pair[scheme]};`).join("")}color-scheme:${scheme ? "dark" : "light"};`;
}

const chartColours = colours.map(
  ([name, [light]]) => `.recut [fill="${light}"]{fill:var(--${name})}.recut [stroke="${light}"]{stroke:var(--${name})}`,
);
const tones = ["lenient", "strict", "good", "bad", "unsure", "muted"].map(
  (tone) => `.recut .${tone}{color:var(--${tone});--tone:var(--${tone})}`,
);

export const STYLE: string = `
.recut{${variables(0)}margin:0;color:var(--ink);background:var(--paper);font:15px/1.55 ${FONT};overflow-wrap:break-word}
.recut *{box-sizing:border-box}
.recut main{max-width:968px;margin:0 auto;padding:36px 24px 72px}
.recut h1{font-size:22px;line-height:1.25;letter-spacing:-.01em;margin:0;font-weight:650}
.recut h2{font-size:18px;line-height:1.3;margin:44px 0 10px;padding-top:20px;border-top:1px solid var(--rule);font-weight:650}
.recut h3{font-size:15px;margin:24px 0 0;font-weight:650}
.recut p{margin:10px 0;max-width:50em}
.recut header p{color:var(--muted);margin:4px 0 0;font-size:14px;max-width:none}
.recut .note{color:var(--muted);font-size:13px;max-width:58em}
.recut .warning{font-size:13.5px;background:var(--panel);border-left:3px solid var(--unsure);padding:8px 12px;max-width:none}
.recut .figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(125px,1fr));gap:16px 20px;margin:22px 0;padding:14px 16px;background:var(--panel);border-radius:6px}
.recut .figures>div{display:grid;grid-row:span 3;grid-template-rows:subgrid;row-gap:0}
.recut .figures dt{font-size:13px;font-weight:600}
.recut .figures dd{margin:0;font-size:12px;line-height:1.4;color:var(--muted)}
.recut .figures .value{color:var(--tone,var(--ink));font-size:28px;line-height:1.3;font-weight:600;letter-spacing:-.02em;font-variant-numeric:tabular-nums}
.recut .figures>:has(.bad,.unsure){grid-area:auto/1/auto/-1;display:flex;flex-wrap:wrap;gap:0 10px;align-items:baseline;padding-bottom:10px;border-bottom:1px solid var(--rule)}
.recut .figures .value:is(.bad,.unsure){font-size:18px}
.recut .table{overflow-x:auto;margin:14px 0}
.recut .table.long{max-height:560px;overflow-y:auto}
.recut .table.slim{max-width:480px}
.recut table{border-collapse:separate;border-spacing:0;width:100%;font-size:13px;line-height:1.4;margin:0;table-layout:auto;color:inherit}
.recut th,.recut td{padding:6px 7px;text-align:left;vertical-align:top;font-weight:400;border-bottom:1px solid var(--rule);max-width:none}
.recut thead th{color:var(--muted);font-size:12px;font-weight:600;vertical-align:bottom;border-bottom-color:var(--faint);position:sticky;top:0;z-index:1;background:var(--paper)}
.recut tr>th:first-child{position:sticky;left:0;background:var(--paper)}
.recut thead th:first-child{z-index:2}
.recut .figure{text-align:right;font-variant-numeric:tabular-nums}
.recut td.figure{white-space:nowrap}
.recut .name{min-width:7em}
.recut .short{min-width:0;white-space:nowrap}
.recut .lengthy{min-width:13em;overflow-wrap:anywhere}
.recut .figure+:not(.figure,.quotation){padding-left:18px}
.recut .prose{min-width:13em;white-space:pre-wrap;overflow-wrap:anywhere}
.recut .prose:nth-child(2):last-child{min-width:7em}
.recut .code,.recut code{font:12px/1.5 ui-monospace,SFMono-Regular,Menlo,Consolas,monospace;overflow-wrap:anywhere}
.recut .code{min-width:9em}
.recut .table .emphasis>*{font-weight:600;background:var(--panel)}
.recut .cards :is(table,tbody){display:block}
.recut .cards thead{display:none}
.recut .cards tr{display:flex;flex-wrap:wrap;align-items:baseline;gap:4px 16px;padding:10px 0;border-top:1px solid var(--rule)}
.recut .cards tr::before{content:"";flex-basis:100%;order:1}
.recut .cards tr>:is(th,td){position:static;min-width:0;padding:0;border:0;text-align:start;white-space:normal;overflow-wrap:anywhere}
.recut .cards [data-label]::before{content:attr(data-label) " ";font:400 .92em ${FONT};color:var(--muted)}
.recut .cards tr>.quotation{order:2;flex:1 1 15em;max-width:42em}
.recut .cards tr>.quotation:has([open]){flex-basis:100%;max-width:none}
.recut .quotation:empty{visibility:hidden}
.recut .quotation span{display:block;white-space:pre-wrap}
.recut .quotation summary{display:block;cursor:pointer}
.recut .quotation summary::after{content:"Show less";color:var(--accent);font-size:12px}
@media screen{
.recut .quotation details:not([open]) span{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:3;overflow:hidden}
.recut .quotation details:not([open]) summary::after{content:"Show all"}
}
.recut pre{background:var(--panel);padding:10px 12px;margin:10px 0;white-space:pre-wrap;border-radius:4px}
.recut .charts{display:grid;gap:16px 28px;margin:18px 0}
.recut .across-2{grid-template-columns:repeat(2,minmax(0,1fr))}
.recut .across-3{grid-template-columns:repeat(3,minmax(0,1fr))}
.recut h3+.charts{margin-top:6px}
.recut figure{margin:0;min-width:0}
.recut figcaption{font-size:13px;font-weight:600;margin-bottom:4px}
.recut svg,.recut img{display:block;max-width:100%;height:auto}
.recut .narrow{display:none}
.recut :focus-visible{outline:2px solid var(--accent);outline-offset:2px}
${tones.join("\n")}
.recut td:is(.lenient,.strict,.good,.bad,.unsure){font-weight:600}
.recut .finding{font-size:20px;line-height:1.45;margin:22px 0 10px;max-width:none;color:var(--ink)}
.recut .finding:is(.good,.bad,.unsure){border-left:4px solid var(--tone);padding-left:14px}
.recut .status{border-left:4px solid var(--tone);padding:2px 0 2px 12px;color:var(--ink);font-weight:600;max-width:none}
${chartColours.join("\n")}
@media screen and (max-width:700px){
.recut main{padding:20px 16px 48px}
.recut .charts{grid-template-columns:minmax(0,1fr)}
.recut .wide{display:none}
.recut .narrow{display:block}
.recut .finding{font-size:17px}
.recut .table:not(.cards,.slim) tr>th:first-child{white-space:normal;min-width:5.5em;max-width:10.5em;border-right:1px solid var(--rule)}
.recut .table:not(.cards,.slim) tr>th:is(.lengthy,.prose,.code,[data-also]):first-child{min-width:10.5em}
.recut [data-also]::after{content:attr(data-also);display:block;color:var(--ink);font-weight:400}
.recut [data-also]+*{display:none}
.recut .table{background:linear-gradient(to left,var(--paper) 30%,transparent) right/40px 100% no-repeat local,linear-gradient(to left,var(--rule),transparent) right/14px 100% no-repeat scroll}
}
.recut details:not(.fold,.quotation>*){font-size:12px;color:var(--muted);margin:10px 0}
.recut [data-id=answer] p:not(.finding){font-size:16px;max-width:none;margin:6px 0}
.recut .fold{border-top:1px solid var(--rule)}
.recut .fold[open]{padding-bottom:20px}
.recut .fold>summary{width:auto;padding:11px 0;color:var(--muted)}
.recut .fold>summary h2{display:inline;font-size:16px;margin:0 0 0 4px;padding:0;border:0;color:var(--ink)}
.recut details pre{color:var(--ink)}
.recut .notices pre{white-space:pre-wrap;overflow-wrap:anywhere}
.recut summary:where(:not(.quotation *)){cursor:pointer;width:fit-content}
.recut .output h2{font-size:15px;margin-top:16px;padding-top:0;border:0}
.recut li{max-width:48em}
.recut a{color:var(--accent)}
@media screen and (prefers-color-scheme:dark){.recut{${variables(1)}}}
@media print{
.recut{font-size:12px;print-color-adjust:exact}
.recut main{padding:0;max-width:none}
.recut .finding{font-size:16px}
.recut .figures{grid-template-columns:repeat(auto-fit,minmax(110px,1fr))}
.recut .table,.recut .table.long{overflow:visible;max-height:none}
.recut .fold::details-content{content-visibility:visible}
.recut .fold>summary{list-style:none;break-after:avoid}
.recut .notices,.recut .scrolls,.recut .quotation summary::after{display:none}
.recut .cards tr>.quotation{flex-basis:100%;max-width:none}
.recut svg{max-height:88vh;width:auto}
.recut .across-1{display:block}
.recut table,.recut thead th{font-size:9.5px}
.recut .table tr>th{position:static}
.recut th,.recut td{padding:3px 4px}
.recut h2,.recut h3{break-after:avoid}
.recut h2{margin-top:24px}
.recut tr,.recut figure,.recut .figures{break-inside:avoid}
}`;

export const CONTROL_STYLE: string = `
body.recut{overflow-anchor:none}
.recut [data-id=filters]:has(details:not([open]))+section,.recut .controls [hidden]{display:none}
.recut [data-id=controls] h2{margin-top:20px}
.recut .slider{display:grid;grid-template-columns:minmax(0,14em) minmax(0,1fr) 7.5em auto;gap:0 16px;align-items:start;font-size:14px;min-height:44px}
.recut .slider>span{font-weight:600;padding-top:3px;overflow-wrap:anywhere}
.recut .slider small{display:block;font-size:12px;line-height:16px;min-height:16px}
.recut .slider:has(.bad:not(:empty)) input{accent-color:var(--bad)}
.recut .picker{display:flex;gap:6px;align-items:center;min-width:0}
.recut .picker button{flex:none}
.recut .slider label{padding-top:3px}
.recut .slider>.hint{grid-column:1/-1;font-size:12px;font-weight:400;padding:0;text-align:right;color:var(--unsure)}
.recut .track{position:relative;padding-bottom:16px}
.recut .track input{width:100%;height:26px;margin:0;display:block}
.recut .track .idle{opacity:.4}
.recut .mark{position:absolute;top:24px;left:calc(8px + var(--at)*(100% - 16px));transform:translateX(-100%);font-size:11px;line-height:14px;color:var(--muted);white-space:nowrap;border-right:2px solid var(--muted);padding-right:4px;margin-left:1px}
.recut .controls input{accent-color:var(--accent)}
.recut .controls :is([type=number],[type=search],select,button){font:inherit;font-size:13px;color:var(--ink);background:var(--paper);border:1px solid var(--faint);border-radius:4px;padding:3px 8px;min-width:0;max-width:16em}
.recut .toolbar [role=status]{flex-basis:100%;font-size:12px;color:var(--muted);overflow-wrap:anywhere}
.recut .controls button{background:var(--panel);cursor:pointer}
.recut .controls ::placeholder{color:var(--muted)}
.recut .controls label{display:flex;gap:6px;align-items:center;min-width:0;font-size:13px}
.recut .toolbar{display:flex;flex-wrap:wrap;gap:8px 18px;align-items:center;margin:4px 0 14px}
.recut [aria-busy=true] .drawing{opacity:.25}
@media screen and (max-width:700px){
.recut .slider{grid-template-columns:minmax(0,1fr) 7.5em auto}
.recut .track{grid-column:1/-1;grid-row:2;margin-bottom:8px}
}
@media print{.recut .controls,.recut [aria-busy=true] .charts{display:none}.recut section[data-id=filters]:has(details)+section[data-id]{display:block}}`;
