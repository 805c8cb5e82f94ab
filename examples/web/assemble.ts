// Puts the site together in `target/site`, all but the WebAssembly module. `build` runs it from the project's root.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { posix as path } from "node:path";

import { build } from "esbuild";

const [PAGE, SITE, BOOK] = ["examples/web/page", "target/site", "target/book"];

const read = (file: string) => readFileSync(file, "utf8").replaceAll("\r\n", "\n");

function write(file: string, text: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

async function writePages(): Promise<void> {
  const entryPoints = ["walk", "edit", "book", "worker"].map((name) => `${PAGE}/${name}.ts`);
  await build({ entryPoints, outdir: SITE, bundle: true, minify: true, format: "esm", target: "es2022" });
  for (const name of ["index.html", "edit.html"]) {
    const page = read(`${PAGE}/${name}`).replace(/<!-- include (\S+) -->/g, (_, part) => read(`${PAGE}/${part}`));
    write(`${SITE}/${name}`, page);
  }
  for (const name of ["style.css", "icon.svg", "still.jpg"]) cpSync(`${PAGE}/${name}`, `${SITE}/${name}`);
}

/** The editor's menu: the scenes of `docs/scenes.md` that need no file of the user's, and then the built-in one. */
function writeScenes(): void {
  const scenes = read("docs/scenes.md")
    .split("\n## ")
    .map((section) => ({ title: section.split("\n")[0], text: /```toml\n(.*?)```/s.exec(section)?.[1] }))
    .filter(({ text }) => text !== undefined && !text.includes("[wad]"))
    // The editor names a text by its first comment.
    .map(({ title, text }) => ({ title, text: `# ${title}\n${text}` }));
  scenes.push({ title: "The built-in scene", text: read("maps/cloister.toml") });
  write(`${SITE}/scenes.json`, JSON.stringify(scenes));
}

/** The book's page for each file or folder of the project that is reached from the README. */
const pages = new Map<string, string>();

/** Adds a file and all that it links to. Source files and folders become pages too, so that no link leaves the site. */
function addToBook(file: string): string {
  if (/\.(png|gif)$/.test(file)) {
    cpSync(file, `${BOOK}/src/${file}`);
    return file;
  }
  const isFolder = statSync(file).isDirectory();
  const isProse = file.endsWith(".md");
  const page = isProse ? file.replace(/README\.md$/, "index.md") : `source/${file}${isFolder ? "/index" : ""}.md`;
  if (pages.has(file)) return page;
  pages.set(file, page);

  const linkTo = (target: string) => path.relative(path.dirname(page), addToBook(target));
  let text: string;
  if (isProse) {
    const relink = (link: string) => linkTo(path.join(path.dirname(file), link).replace(/\/$/, ""));
    // Code is matched first, so that nothing in it is taken for a link.
    const codeOrLink = /```.*?```|`[^`\n]*`|(?<=\]\(|src=")(?!https?:)([^)"#]+)/gs;
    text = read(file).replace(codeOrLink, (whole, link?: string) => (link ? relink(link) : whole));
    text = text.replace(/On\s\[the\ssite\]\(\S+\)\s(?=you\scan)/g, "Here ");
  } else if (isFolder) {
    const names = readdirSync(file).filter(
      (name) => !/^(\.|target$|node_modules$)|\.(lock|jpg)$|-lock\.json$/.test(name),
    );
    text = `# ${file}\n\n${names.map((name) => `- [${name}](${linkTo(`${file}/${name}`)})\n`).join("")}`;
  } else {
    const language = { ".rs": "rust", ".toml": "toml", ".ts": "typescript" }[path.extname(file)] ?? "text";
    // mdbook would take two braces and a hash for a command of its own.
    text = `# ${file}\n\n~~~~${language}\n${read(file).replaceAll("{{#", "\\{{#")}~~~~\n`;
  }
  write(`${BOOK}/src/${page}`, text);
  return page;
}

function writeBook(): void {
  cpSync("examples/web/book", BOOK, { recursive: true });
  addToBook("README.md");
  const entry = (page: string) => `- [${/^# (.*)/.exec(read(`${BOOK}/src/${page}`))?.[1]}](${page})\n`;
  const sorted = [...pages.values()].sort();
  const course = [...sorted.filter((page) => /^docs\/course\/(?!index)/.test(page)), "examples/486/index.md"];
  // The manual's pages are in the order of the README's table.
  const manual = [...read("README.md").matchAll(/^\| \[.*?\]\((docs\/[\w-]+\.md)\)/gm)].map(([, page]) => page ?? "");
  const listed = ["index.md", "docs/course/index.md", ...course, ...manual];
  const sources = sorted.filter((page) => !listed.includes(page));
  const summary = [
    "[finesine](index.md)\n",
    `# Learn\n\n${["docs/course/index.md", ...course].map(entry).join("")}`,
    `# Manual\n\n${manual.map(entry).join("")}- [Source files](source/index.md)\n  ${sources.map(entry).join("  ")}`,
  ];
  write(`${BOOK}/src/SUMMARY.md`, summary.join("\n"));
  const list = sources.map((page) => entry(page).replace("](", "](../")).join("");
  write(`${BOOK}/src/source/index.md`, `# Source files\n\nThe course and the manual refer to these.\n\n${list}`);
  cpSync(`${PAGE}/icon.svg`, `${BOOK}/theme/favicon.svg`);
  execFileSync("mdbook", ["build", BOOK, "--dest-dir", path.resolve(SITE, "book")], { stdio: "inherit" });
}

for (const folder of [SITE, BOOK]) rmSync(folder, { recursive: true, force: true });
await writePages();
writeScenes();
writeBook();
