// A scripted model on loopback, which serves for as long as one command runs: model.js SCRIPT LOG COMMAND...
// A script is a list of scenes. The first whose `when` is in a request is played, one turn for each tool result so far.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { protocols } from './protocols.js';

const [script, log, program, ...args] = process.argv.slice(2);
const scenes = JSON.parse(readFileSync(script, 'utf8'));

const server = createServer(async (request, response) => {
  const chunks = await request.toArray();
  const protocol = protocols.find(({ route }) => route.test(request.url));
  if (!protocol) return response.writeHead(404).end('{}');
  const text = Buffer.concat(chunks).toString();
  const body = JSON.parse(text);
  const [tools, results] = [protocol.tools(body), protocol.results(body)];
  // A request with no tools is one of the host's own, such as for a title.
  const scene = tools.length > 0 ? scenes.find(({ when }) => text.includes(when)) : undefined;
  const turn = scene?.turns[results.length] ?? { say: 'Nothing more.' };
  appendFileSync(
    log,
    `${JSON.stringify({ scene: scene?.when, model: body.model ?? request.url, tools, results, text })}\n`,
  );
  if (turn.status) {
    const error = { type: 'invalid_request_error', code: turn.status, message: turn.say };
    return response.writeHead(turn.status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of protocol.reply(turn, `call_${results.length}`)) {
    const data = typeof event === 'string' ? event : JSON.stringify(event);
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`);
  }
  response.end();
});

server.listen(8399, '127.0.0.1', () => {
  spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});
