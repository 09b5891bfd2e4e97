// What the real Mermaid, Graphviz and XML parsers make of an export.
import { instance } from '@viz-js/viz';
import { Window } from 'happy-dom';
import mermaid from 'mermaid';

const { DOMParser } = new Window();
const graphviz = await instance();

export async function readMermaid(text) {
  const { config, warnings } = await mermaid.parse(text);
  if (warnings.length) throw new Error(JSON.stringify(warnings));
  const { document, elements } = readSvg((await mermaid.render('drawn', text)).svg);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const name = (id) => document.querySelector(`.node[data-id="${id}"] tspan`).textContent;
  return {
    config,
    elements,
    lines: all('tspan').map(({ textContent }) => textContent),
    edges: all('.edge:not(.edge-thickness-invisible)').map((edge) =>
      edge.getAttribute('data-id').split('_').slice(1, 3).map(name).join('>'),
    ),
  };
}

export function readDot(text) {
  const { output, errors } = graphviz.renderFormats(text, ['json', 'svg']);
  // This build of Graphviz has no fonts, and says so of characters that it cannot measure.
  const faults = errors.filter(({ message }) => !/no value for width/.test(message));
  if (faults.length) throw new Error(JSON.stringify(faults));
  const graph = JSON.parse(output.json);
  const linesOf = ({ _ldraw_ = [] }) => _ldraw_.filter(({ op }) => op === 'T').map(({ text }) => text);
  const name = (id) => linesOf(graph.objects[id]).at(0);
  return {
    lines: readSvg(output.svg.slice(output.svg.indexOf('<svg'))).lines,
    edges: graph.edges.map(({ tail, head, dir }) => (dir === 'back' ? [head, tail] : [tail, head]).map(name).join('>')),
  };
}

export function readSvg(text) {
  const document = new DOMParser().parseFromString(text, 'image/svg+xml');
  const all = [...document.querySelectorAll('*')];
  return {
    document,
    lines: [...document.querySelectorAll('text')].map(({ textContent }) => textContent),
    elements: new Set(all.map(({ localName }) => localName)),
    attributes: new Set(all.flatMap((element) => element.getAttributeNames())),
  };
}
