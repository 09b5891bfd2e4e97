import { Composer, CST, type Document, isScalar, Lexer, type LineCounter, Parser } from 'yaml';
import { OwlError } from '../errors.js';
import { limits } from '../limits.js';

export function tooMuchYaml(excess: string, line: number): OwlError {
  return new OwlError('limit_exceeded', `At line ${line}, the YAML ${excess}.`, { details: { line } });
}

/** The library's tokens. A megabyte of brackets would take it a gigabyte, so it is stopped at the limits. */
function* tokensOf(text: string, { addNewLine, lineStarts }: LineCounter): Generator<CST.Token> {
  const parser = new Parser(addNewLine);
  const refuse = (excess: string) => tooMuchYaml(excess, lineStarts.length);
  let [tokens, anchors] = [0, 0];
  addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    // Blanks, comments and the lexer's own control characters do not count.
    if (lexeme.trimStart() > ' ' && !lexeme.startsWith('#') && ++tokens > limits.yamlTokens)
      throw refuse(`has more than ${limits.yamlTokens} keys, values and marks`);
    if (/^[&*]/.test(lexeme) && ++anchors > limits.yamlAliases)
      throw refuse(`has more than ${limits.yamlAliases} anchors and aliases`);
    yield* parser.next(lexeme);
    if (parser.stack.length > limits.yamlDepth && parser.stack.filter(CST.isCollection).length > limits.yamlDepth)
      throw refuse(`is nested more than ${limits.yamlDepth} deep`);
  }
  yield* parser.end();
}

/** The text's document, and where a second one starts. A `---` with nothing after it starts none. */
export function composeDocument(text: string, lines: LineCounter): { document: Document; second?: number } {
  // The library's own check for repeated keys is quadratic.
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: 'error' });
  const documents = composer.compose(tokensOf(text, lines), true, text.length);
  const document = documents.next().value as Document;
  for (const { contents, range } of documents)
    if (!isScalar(contents) || contents.source) return { document, second: range[0] };
  return { document };
}
