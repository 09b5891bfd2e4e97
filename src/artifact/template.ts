import { type FrontMatter, readFrontMatter } from './front-matter.js';
import { withoutComments } from './markdown.js';
import { type Outline, readOutline } from './outline.js';
import { asItLooks, substance } from './text.js';

/** A type's template, to tell its words from a writer's. Those are seldom anywhere in it, so it is seldom parsed. */
export class Template {
  private readonly wording: string;
  private parsed: FrontMatter | undefined;
  private outlined: Outline | undefined;

  constructor(private readonly text: string) {
    const seen = asItLooks(text);
    this.wording = substance(seen) + substance(withoutComments(seen, false));
  }

  /** False where a line or a value is surely the writer's own. An escape may spell a value otherwise. */
  mayHold(text: string): boolean {
    return this.wording.includes(substance(text)) || this.text.includes('\\');
  }

  get front(): FrontMatter {
    return (this.parsed ??= readFrontMatter(this.text));
  }

  get outline(): Outline {
    return (this.outlined ??= readOutline(this.front));
  }
}
