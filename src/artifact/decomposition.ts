import { OwlError } from '../errors.js';
import { limits } from '../limits.js';
import { readChildren, type ListedChild } from './children.js';
import { readFrontMatter } from './front-matter.js';
import { wordsOf } from './order-terms.js';
import { readOrder } from './order.js';
import { readOutline } from './outline.js';
import { findSections, linesOf, missingSection } from './section.js';
import { quote } from './text.js';
import { collect, violation, type Violation } from './violation.js';

export interface Decomposition {
  /** In the order listed, and empty if there are violations. `after` may hold the index of a later child. */
  children: { title: string; body: string; after: number[] }[];
  violations: Violation[];
}

export function readDecomposition(text: string): Decomposition {
  const refuse = (violations: Violation[]) => ({ children: [], violations: collect(violations) });
  const outline = readOutline(readFrontMatter(text));
  const [section, repeat] = findSections(outline, 'Children');
  const [order, repeatedOrder] = findSections(outline, 'Order');
  if (!section) return refuse([missingSection(outline, 'Children', 'error')]);
  const twice = repeat ?? repeatedOrder;
  if (twice) {
    const particulars = { description: `There are two "${twice.text}" sections.`, fix: 'Merge them.' };
    return refuse([violation(repeat ? 'invalid_child' : 'ambiguous_order', twice.number, particulars)]);
  }

  const listed = readChildren(outline, section);
  if (listed.length === 0) {
    const fix = 'Give each child a "### <title>" under "## Children", followed by its scope.';
    return refuse([violation('no_children', section.number, { description: 'No child is listed.', fix })]);
  }
  const orderLines = order ? linesOf(outline, order) : [];
  if (listed.length > limits.listedChildren) throw tooLarge(`More than ${limits.listedChildren} children are listed.`);
  if (orderLines.reduce((length, line) => length + line.text.length, 0) > limits.orderLength)
    throw tooLarge(`"Order" is longer than ${limits.orderLength} characters.`);
  const faults = [...checkChildren(listed)];
  if (faults.length) return refuse(faults);
  if (listed.length > 1 && !order) return refuse([missingSection(outline, 'Order', 'error')]);

  const ordered = order && listed.length > 1 ? readOrder(orderLines, order.number, listed) : undefined;
  if (ordered?.violations.length) return refuse(ordered.violations);
  const children = listed.map(({ title, body }, at) => ({ title, body, after: ordered?.after[at] ?? [] }));
  return { children, violations: [] };
}

function tooLarge(message: string): OwlError {
  return new OwlError('limit_exceeded', message, { fix: 'Group the work under composite children.' });
}

function* checkChildren(children: ListedChild[]): Iterable<Violation> {
  const seen = new Map<string, number>();
  for (const { title, label, line } of children) {
    const invalid = (description: string, fix: string) => violation('invalid_child', line, { description, fix });
    const key = wordsOf(title).join(' ').toLowerCase();
    if (key === '' || /^<.*>$/.test(title)) {
      yield invalid('The child has no title.', 'Say in a few words what it delivers.');
    } else if (title.length > limits.titleLength) {
      yield invalid(`The title is longer than ${limits.titleLength} characters.`, 'Move the scope below the title.');
    }
    // A label that is still part of its title, as in "S3 uploads", may be no label at all.
    const names = label && !title.startsWith(label) ? { [key]: title, [`label ${label}`]: label } : { [key]: title };
    for (const [name, written] of Object.entries(names)) {
      const first = seen.get(name);
      if (first === undefined) seen.set(name, line);
      else yield invalid(`The child at line ${first} is also called ${quote(written)}.`, 'Rename one of them.');
    }
  }
}
