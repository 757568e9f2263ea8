// The form that saves the profile as a file, and reads one.
import { element, setChildren } from "../shared/dom.js";
import { button } from "./forms.js";

const SIZE_LIMIT = 256 << 10;
/** Milliseconds. Safari asks before it downloads, and needs the file until it is answered. */
const DOWNLOAD_TIME = 600000;

/**
 * @param {import("./forms.js").Form} form
 * @param {(name: string) => Promise<unknown>} onImported
 */
export function fillFileForm(form, onImported) {
  const { host, profile } = form.edits;
  const picker = element("input", { type: "file", hidden: "" });
  form.fields.append(
    button("Export", () => form.attempt(() => download(host, profile.name))),
    element("p", {}, `Saves “${profile.name}” as a file, to keep or to share.`),
    button("Import", () => picker.click()),
    element("p", {}, "Adds the profile in a file, and switches to it."),
    picker
  );

  const store = async (/** @type {unknown} */ read) => {
    const { name } = await host.call("profile.import", { profile: read });
    await onImported(name);
  };
  picker.addEventListener("change", () => {
    const [file] = picker.files || [];
    // The same file may be picked again, once it is mended.
    picker.value = "";
    if (!file) return;
    setChildren(form.footer, []);
    form.attempt(async () => {
      const read = await parse(file);
      const name = await savedNamesake(host, read);
      if (name === null) return store(read);
      const replacing = button("Replace it", () => form.attempt(() => store(read)), { class: "primary" });
      form.footer.append(button("Cancel", form.onDone), replacing);
      throw new Error(`There is already a profile “${name}”, and Undo cannot bring it back.`);
    });
  });
}

/**
 * @param {import("../shared/host.js").Host} host
 * @param {string} name
 */
async function download(host, name) {
  const { file } = await host.call("profile.export", { name });
  const href = URL.createObjectURL(new Blob([file], { type: "application/json" }));
  element("a", { href, download: `${name}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
}

/** @param {File} file */
async function parse(file) {
  if (file.size > SIZE_LIMIT) throw new Error(`“${file.name}” is larger than a profile's limit of 256 KiB.`);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await new Response(file).arrayBuffer()));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw new Error(`“${file.name}” is no profile, which is JSON in UTF-8. ${message}`);
  }
}

/**
 * The saved profile that an import would replace. Neither names nor fields are told apart by their letter case.
 * @param {import("../shared/host.js").Host} host
 * @param {object | null} read
 */
async function savedNamesake(host, read) {
  const plain = (/** @type {unknown} */ text) => String(text).trim().toLowerCase();
  const names = Object.entries(read || {}).flatMap(([key, value]) => (plain(key) === "name" ? [plain(value)] : []));
  /** @type {{name: string, builtIn: boolean}[]} */
  const listed = await host.call("profile.list");
  const found = listed.find(({ name, builtIn }) => !builtIn && names.includes(plain(name)));
  return found ? found.name : null;
}
