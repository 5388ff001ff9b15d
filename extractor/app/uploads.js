// Copies the files that the user drops or chooses into the folder.

/** `files` is a list of [name, file]. Those that are not taken are named afterwards. */
async function upload(files, onProgress) {
  const refusals = [];
  const wanted = files.filter(([name]) => !/(^|\/)(\.|~\$)/.test(name));
  for (const [index, [name, file]] of wanted.entries()) {
    onProgress(index, wanted.length);
    const query = new URLSearchParams(index === wanted.length - 1 ? { name, last: "" } : { name });
    await request(`files?${query}`, { method: "PUT", body: file }).catch((error) => refusals.push(error.message));
  }
  onProgress(0, 0);
  const more = refusals.length > 3 ? [`And ${refusals.length - 3} more.`] : [];
  showMessage([...refusals.slice(0, 3), ...more].join(" "));
}

/** Returns the dropped files as [name, file], with those inside dropped folders. */
async function droppedFiles({ items }) {
  const dropped = [...items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  return (await Promise.all(dropped.map(filesIn))).flat();
}

async function filesIn(entry) {
  if (entry instanceof File) return [[entry.name, entry]];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, children] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) children.push(...some);
  return (await Promise.all(children.map(filesIn))).flat();
}
