// Writes the corrections file. One file of corrections serves all the documents of one input.

function correctionsFile(file, docs) {
  const content = { ...file.header };
  for (const doc of docs) {
    for (const [, { list, entry }] of doc.entries()) {
      (content[list] ??= []).push(docs.length > 1 ? { document: doc.number, ...entry } : entry);
    }
  }
  return `${JSON.stringify(content, null, 2)}\n`;
}

function save(file, docs) {
  const href = URL.createObjectURL(new Blob([correctionsFile(file, docs)], { type: "application/json" }));
  element("a", { href, download: file.saveAs }).click();
  for (const doc of docs) doc.saved = new Map(doc.corrections);
  file.refusal = null;
  file.wasSaved = true;
}

function drawNotice(file) {
  const notice = byId("notice");
  notice.hidden = !file.refusal && !file.wasSaved;
  notice.className = file.refusal ? "warning" : "";
  if (file.refusal) notice.replaceChildren(`${capitalised(file.refusal)} This page starts without them.`);
  if (file.wasSaved) {
    const where = file.beside ? `beside ${file.name}` : "to the folder that you work in";
    const [name, command] = [element("strong", {}, file.saveAs), element("code", {}, file.command)];
    notice.replaceChildren("Move ", name, ` from your downloads ${where}, then run `, command);
  }
}
