import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse, wholeNumber, type Command } from './command.js';
import { startServer, type Site } from './server.js';

const DEFAULT_PORT = 7447;
const built = (folder: string): string => fileURLToPath(new URL(folder, import.meta.url));

export const serve: Command = {
  summary: 'Serve the web page, or a Perfetto UI with the plugin, on this machine',
  help: `Usage: warplens serve [FILE] [options]

Serves on 127.0.0.1 only. With FILE, the printed address opens that profile.

  --perfetto DIR    Serve the Perfetto UI in DIR with the plugin added, in place of our page
  --port N          Default: ${DEFAULT_PORT}, or any free port if that is taken`,

  async run(args) {
    const { values, positionals } = parse(args, { perfetto: { type: 'string' }, port: { type: 'string' } });
    const [file, extra] = positionals;
    if (extra !== undefined) throw new Error('serve takes one file; drop several on the page');
    if (file !== undefined && !statSync(file, { throwIfNoEntry: false })?.isFile()) {
      throw new Error(`${file}: there is no such file`);
    }
    const site =
      values.perfetto === undefined ? { folders: { '/': built('www') } } : perfettoSite(values.perfetto);
    const files = file === undefined ? {} : { [`/profile/${basename(file)}`]: file };
    const port = wholeNumber('port', values.port);
    const origin = await startServer({ ...site, files }, port ?? DEFAULT_PORT).catch(
      (error: NodeJS.ErrnoException) => {
        if (port !== undefined || error.code !== 'EADDRINUSE') throw error;
        return startServer({ ...site, files }, 0);
      },
    );

    const path = file === undefined ? '' : `/profile/${encodeURIComponent(basename(file))}`;
    const query = path && `?url=${encodeURIComponent(origin + path)}`;
    console.log(`warplens is at ${origin}/${values.perfetto === undefined ? query : `#!/viewer${query}`}`);
    return 0;
  },
};

function perfettoSite(folder: string): Site {
  const index = join(folder, 'index.html');
  const html = existsSync(index) ? readFileSync(index, 'utf8') : '';
  const head = /<head(\s[^>]*)?>/i;
  if (!head.test(html)) throw new Error(`--perfetto: ${folder} has no index.html of a Perfetto UI`);
  return {
    folders: { '/warplens/': built('script-tag'), '/': folder },
    index: html.replace(head, '$&<script src="/warplens/warplens-perfetto.js"></script>'),
  };
}
