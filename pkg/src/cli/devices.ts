import { IntelCatalogue } from '../api/index.js';
import { engine } from '../api/shared-engine.js';
import { parse, type Command } from './command.js';
import { CATALOGUE_FLAG, CATALOGUE_HELP, loadCatalogues, withFile } from './files.js';

export const devices: Command = {
  summary: 'Say what a GPU is and what it can do',
  help: `Usage: warplens devices [NAME...] [options]
       warplens devices merge FILE...
       warplens devices concat FILE...

Lists the known GPUs, describes one, or sets several side by side. A name is a product, a target, or an Intel PCI id,
acronym or IP version: "H100 PCIe", sm_90a, gfx942, 0x56a0, dg2, 12.55.8.
merge and concat combine the YAML files of "ocloc query SUPPORTED_DEVICES", and print the same format.

  --search WORDS      List only the GPUs that fit
  --catalogue FILE    ${CATALOGUE_HELP}
  --json              Print JSON`,

  run(args) {
    const { values, positionals } = parse(args, {
      ...CATALOGUE_FLAG,
      search: { type: 'string' },
      json: { type: 'boolean' },
    });
    const [verb, ...paths] = positionals;
    loadCatalogues(values.catalogue);
    if (verb === 'merge' || verb === 'concat') {
      if (paths.length === 0) throw new Error(`give the files to ${verb}`);
      const catalogues = paths.map((path) => withFile(path, (bytes) => IntelCatalogue.fromYaml(bytes)));
      process.stdout.write(IntelCatalogue[verb](...catalogues).toYaml());
    } else {
      const request = { devices: positionals, query: values.search ?? '', asJson: values.json ?? false };
      process.stdout.write(engine().call('reports', 'devices', request));
    }
    return 0;
  },
};
