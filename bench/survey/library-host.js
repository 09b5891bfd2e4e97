// Makes the library calls that the survey sends it, in a process that holds nothing else.
/** @type {typeof import('../../src/index.js')} */
const { createOwl } = await import(new URL('../../dist/index.js', import.meta.url).href);
const owl = /** @type {Record<string, (input: object) => Promise<object>>} */ (createOwl());

process.on('message', (/** @type {{ name: string, input: object }} */ { name, input }) => {
  owl[name]?.(input).then(
    () => process.send?.({}),
    ({ code, message }) => process.send?.({ error: { code, message } }),
  );
});
process.send?.({});
