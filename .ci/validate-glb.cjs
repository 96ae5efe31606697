// Shows GLB files to Khronos's validator, and fails if it finds an error in any.
// Usage: NODE_PATH=FOLDER/node_modules node validate-glb.cjs FILE...
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const ERROR = 0;

async function main(files) {
    let failed = 0;
    for (const file of files) {
        const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
        for (const { code, pointer, message } of issues.messages.filter((issue) => issue.severity === ERROR).slice(0, 5)) {
            console.log(`${file}: ${pointer}: ${code}: ${message}`);
        }
        failed += issues.numErrors > 0;
    }
    console.log(`${files.length - failed} valid, ${failed} with errors`);
    process.exitCode = failed > 0 || files.length === 0 ? 1 : 0;
}

main(process.argv.slice(2));
