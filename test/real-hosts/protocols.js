// The four model APIs that the hosts speak. A turn is `{ say }`, or `{ tool, input }` for a call.
const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

const anthropic = {
  route: /\/v1\/messages(\?|$)/,
  tools: ({ tools = [] }) => tools.map(({ name }) => name),
  results: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => textOf(content)),
  reply: ({ say, tool, input }, id) => [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, role: 'assistant', content: [], usage: { input_tokens: 1000, output_tokens: 0 } },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: tool ? { type: 'tool_use', id, name: tool, input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: tool
        ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
        : { type: 'text_delta', text: say },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 100 } },
    { type: 'message_stop' },
  ],
};

const responses = {
  route: /\/v1\/responses$/,
  tools: ({ tools = [] }) =>
    tools.flatMap((tool) => tool.tools?.map(({ name }) => `${tool.name}.${name}`) ?? tool.name ?? tool.type),
  results: ({ input }) => input.filter(({ type }) => type?.endsWith('call_output')).map(({ output }) => textOf(output)),
  reply({ say, tool, namespace, input }, id) {
    const call =
      typeof input === 'string'
        ? { type: 'custom_tool_call', input }
        : { type: 'function_call', namespace, arguments: JSON.stringify(input) };
    const item = tool
      ? { ...call, call_id: id, name: tool }
      : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: say }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 } },
      },
    ];
  },
};

const gemini = {
  route: /:streamGenerateContent/,
  tools: ({ tools = [] }) =>
    tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
  results: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse: given }) => (given ? textOf(given.response) : [])),
  reply: ({ say, tool, input }) => [
    {
      candidates: [
        {
          content: { role: 'model', parts: [tool ? { functionCall: { name: tool, args: input } } : { text: say }] },
          finishReason: 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 100, totalTokenCount: 1100 },
    },
  ],
};

const chat = {
  route: /\/v1\/chat\/completions$/,
  tools: ({ tools = [] }) => tools.map((tool) => (tool.function ?? tool.custom).name),
  results: ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
  reply({ say, tool, input }, id) {
    const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
    const chunk = (choice, more) => ({
      id,
      object: 'chat.completion.chunk',
      choices: [{ index: 0, ...choice }],
      ...more,
    });
    return [
      chunk({ delta: { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: say }) } }),
      chunk(
        { delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' },
        { usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 } },
      ),
      '[DONE]',
    ];
  },
};

export const protocols = [anthropic, responses, gemini, chat];
