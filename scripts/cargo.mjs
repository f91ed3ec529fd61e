// `node scripts/cargo.mjs ARGS` is `cargo ARGS` with a Rust that can build for WebAssembly.
import { runAsCommand } from './process.mjs';
import { cargo } from './toolchain.mjs';

await runAsCommand(() => cargo(process.argv.slice(2)));
