// Prints, as JSON, a harmless program in each of javascript-obfuscator's presets and some stronger settings.
// Arguments: the obfuscator's program, a seed, and the texts for code that runs, a function that nothing calls, and a dead branch.
const [program, seed, ran, uncalled, dead] = process.argv.slice(2);
const obfuscator = require(require("path").join(require("fs").realpathSync(program), "../.."));
const source = `
function show(text) { var parts = { first: "seen: ", second: text }; console.log(parts.first + parts.second); }
function later(input) { for (var i = 0; i < input.length; i++) show("${uncalled}"); }
function main(count) { if (count > 5) { show("${dead}"); } show("${ran}"); }
main(1);`;
const settings = {
  default: { optionsPreset: "default" },
  low: { optionsPreset: "low-obfuscation" },
  medium: { optionsPreset: "medium-obfuscation" },
  high: { optionsPreset: "high-obfuscation" },
  "high for Node, with short names": { optionsPreset: "high-obfuscation", target: "node", identifierNamesGenerator: "mangled", renameGlobals: true },
  "locked to a domain": { optionsPreset: "medium-obfuscation", domainLock: ["a.test"], unicodeEscapeSequence: true, stringArrayIndexesType: ["hexadecimal-numeric-string"] },
};
const made = {};
for (const [name, options] of Object.entries(settings)) {
  made[name] = obfuscator.obfuscate(source, { ...options, seed: Number(seed) }).getObfuscatedCode();
}
console.log(JSON.stringify(made));
