// Prints what the replay's WebAssembly module returns. The module imports nothing.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const start = instance.exports.replay();
const bytes = new Uint8Array(instance.exports.memory.buffer, start);
console.log(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
