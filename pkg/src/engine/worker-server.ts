// The Worker's side of the messages.
import { dataOf } from './errors.js';
import type { LocalEngine } from './local.js';
import { readFiles } from './reading.js';
import type { Endpoint, Message, Reply } from './worker-messages.js';

export function serve(endpoint: Endpoint<Message, Reply>, coming: Promise<LocalEngine>): void {
  const reply = (message: Reply): void => endpoint.postMessage(message, []);
  endpoint.onmessage = async ({ data }) => {
    // In the extension, the page reaches us through a port that our frame hands over.
    if (data instanceof MessagePort) return serve(data, coming);
    const { id } = data;
    try {
      const engine = await coming;
      if ('request' in data) return reply({ id, result: engine.send(data.request) });
      const result = await readFiles(engine, data.files, {
        ...data.options,
        onProgress: (progress) => reply({ id, progress }),
        onPreview: data.wantsPreview ? (preview) => reply({ id, preview }) : undefined,
      });
      reply({ id, result });
    } catch (error) {
      reply({ id, error: dataOf(error) });
    }
  };
}
