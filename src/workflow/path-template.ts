/** Where an artifact's path starts when it lies in its task's own folder, and so moves with the task. */
export const TASK_FOLDER = '{{task.id}}/';

/** One spelling for each path: forward slashes, no `./`, no spaces inside braces. */
export function tidyPath(template: string): string {
  return template
    .replace(/\{\{([^{}]*)\}\}/g, (_, name: string) => `{{${name.trim()}}}`)
    .replace(/[\\/]+/g, '/')
    .replace(/(?<=^|\/)\.\//g, '');
}

export function artifactPath(key: string, template: string | undefined): string {
  return template === undefined ? `${TASK_FOLDER}${key}.md` : tidyPath(template);
}

export function expandPath(template: string, task: { id: string; slug: string }): string {
  return tidyPath(template).replaceAll('{{task.id}}', task.id).replaceAll('{{task.slug}}', task.slug);
}

export function unknownVariables(template: string): string[] {
  return expandPath(template, { id: '', slug: '' }).match(/\{\{.*?\}\}/g) ?? [];
}

/** Whether a relative path leaves its folder by its spelling alone, on any operating system. */
export function escapes(path: string): boolean {
  return /^([\\/]|[a-z]:|~[\\/])|(^|[\\/])\.\.([\\/]|$)|\0/i.test(path);
}

/** A title as a file name: its letters and digits in any script, at most 60 characters and 120 bytes. */
export function slugOf(title: string): string {
  const words =
    title
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const fits = (text: string) => text.length <= 60 && Buffer.byteLength(text) <= 120;
  let slug = '';
  for (const character of words.join('-')) {
    if (!fits(slug + character)) return character === '-' ? slug : slug.replace(/-[^-]{0,20}$/u, '');
    slug += character;
  }
  return slug || 'task';
}
