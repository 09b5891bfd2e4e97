import { posix, resolve } from 'node:path';
import type { Manifest } from '../../generated/manifest.js';
import { hashText } from '../../hash.js';
import type { Settings } from '../host.js';
import { emptyManifest, readManifest, renderManifest } from './manifest.js';
import { merge } from './share.js';
import { locate, readExactly, readOwn, type Site } from './site.js';

export interface Change {
  path: string;
  file: string;
  before: string | undefined;
  /** Undefined removes the file. */
  text: string | undefined;
  /** Whether something of the user's is lost without a backup. */
  overrides?: boolean;
}

/** The way from what a site holds to what it should hold. Making one reads files and changes none. */
export class Plan {
  readonly changes: Change[] = [];
  readonly unchanged: string[] = [];
  readonly kept: { path: string; reason: string }[] = [];
  readonly recorded: Manifest;
  readonly manifest = emptyManifest();
  private readonly paths = new Set<string>();
  /** By the real file, since a link can give it two paths. */
  private readonly firstPaths = new Map<string, string>();

  constructor(
    readonly site: Site,
    private readonly force = false,
  ) {
    this.recorded = readManifest(resolve(site.root, site.manifest));
  }

  /** Leaves a path as it is, and says why. */
  pass(path: string, reason: string): void {
    this.paths.add(path);
    this.kept.push({ path, reason });
  }

  /** The file behind a path, unless it is out of reach or planned already. */
  private take(path: string): string | undefined {
    if (this.paths.has(path)) return undefined;
    this.paths.add(path);
    const file = locate(this.site, path);
    const first = file && this.firstPaths.get(file);
    const hash = first && this.manifest.files[first];
    if (!file) this.pass(path, 'it lies outside the project');
    else if (!first) this.firstPaths.set(file, path);
    else if (hash) this.manifest.files[path] = hash;
    return first ? undefined : file;
  }

  private change(change: Change): void {
    const { path, before, text } = change;
    if (text !== before) this.changes.push(change);
    else if (text !== undefined) this.unchanged.push(path);
  }

  /** A file that is Owl's alone. Without a text, it is to go. */
  file(path: string, text?: string): void {
    const file = this.take(path);
    if (!file) return;
    const before = readOwn(file);
    const recorded = this.recorded.files[path];
    const [present, wanted] = [before, text].map((version) => (version === undefined ? undefined : hashText(version)));
    const isEdited = present !== undefined && present !== recorded && present !== wanted;
    const stays = isEdited && !this.force;
    const hash = stays ? recorded : wanted;
    if (hash) this.manifest.files[path] = hash;
    if (stays) this.pass(path, recorded ? 'it was edited' : 'it was there already');
    this.change({ path, file, before, text: stays || present === wanted ? before : text, overrides: isEdited });
  }

  /** A file that Owl begins and the user carries on. `revised` is its present text with a change that Owl must make. */
  seed(path: string, text: string | undefined, revised?: string): void {
    const file = this.take(path);
    if (!file) return;
    const before = readOwn(file);
    const recorded = this.recorded.seeds[path];
    const isUntouched = before === undefined || hashText(before) === recorded;
    const after = revised ?? before ?? text;
    const hash = isUntouched && after !== undefined ? hashText(after) : recorded;
    if (hash) this.manifest.seeds[path] = hash;
    this.change({ path, file, before, text: after });
  }

  /** A file that Owl rewrites as it works, so the manifest has no hash for it. */
  cache(path: string, text: string): void {
    const file = this.take(path);
    const before = file && readOwn(file);
    if (file) this.change({ path, file, before, text: before ?? text });
  }

  /** Removes a seed that the user has not made their own, or a cache. */
  discard(path: string, { isCache = false } = {}): void {
    const file = this.take(path);
    const before = file && readOwn(file);
    if (!file || before === undefined) return;
    if (isCache || hashText(before) === this.recorded.seeds[path]) this.change({ path, file, before, text: undefined });
    else this.pass(path, 'it holds your own text');
  }

  settings(settings: Settings): void {
    const { path } = settings;
    const file = this.take(path);
    if (!file) return;
    const before = readExactly(file);
    const { text, share, reasons, overrides } = merge(settings, before, this.recorded.shared[path], this.force);
    if (share) this.manifest.shared[path] = share;
    for (const reason of reasons) this.pass(path, reason);
    this.change({ path, file, before, text, overrides });
  }

  /** Takes away what is recorded and was not asked for, but for the paths in `later`. */
  dropRest(...later: string[]): void {
    const { files, seeds, shared } = this.recorded;
    // An edited definition may still name a prompt that Owl no longer ships.
    const edited = new Set(
      this.kept.filter(({ path }) => path.endsWith('.yaml')).map(({ path }) => posix.dirname(path)),
    );
    for (const [path, hash] of Object.entries(files)) {
      if (!this.paths.has(path) && [...edited].some((folder) => path.startsWith(`${folder}/`)))
        this.manifest.files[path] = hash;
      else this.file(path);
    }
    for (const path of Object.keys(seeds)) this.discard(path);
    for (const path of Object.keys(shared)) if (!later.includes(path)) this.settings({ path, entries: [] });
  }

  /** Adds the manifest itself, which comes last. */
  close(hosts: string[]): this {
    const path = this.site.manifest;
    const file = this.take(path);
    if (!file) return this;
    const before = readOwn(file);
    const text = renderManifest({ ...this.manifest, hosts });
    this.change({ path, file, before, text: before?.replaceAll('\r\n', '\n') === text ? before : text });
    return this;
  }
}
