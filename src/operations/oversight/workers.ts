import { operation } from '../operation.js';

export default operation({
  summary: 'List the workers that have given a sign of life lately, with what each is at or why it idles.',
  access: 'reads',
  input: {},
  async run({ store }) {
    const workers = await store.workers();
    return { workers: workers.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })) };
  },
});
