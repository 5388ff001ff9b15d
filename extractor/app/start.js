// Shows the page that the address names: the first page, or the lesson for one file.

function route(home) {
  const id = location.hash.match(/^#teach\/(\w+)$/)?.[1];
  byId("home").hidden = byId("home-actions").hidden = Boolean(id);
  byId("lesson").hidden = byId("lesson-actions").hidden = !id;
  showMessage(null);
  home.draw();
  reporting(() => (id ? new Lesson(id).open() : home.refresh()))();
}

document.addEventListener("DOMContentLoaded", () => {
  const home = new Home();
  new ExportDialog(home);
  window.addEventListener("hashchange", () => route(home));
  route(home);
  home.watch();
});
