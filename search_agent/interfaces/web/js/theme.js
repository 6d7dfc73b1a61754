// No module, so that it runs before the first paint.
try {
  document.documentElement.dataset.theme = localStorage.getItem("search-agent.theme") ?? "";
} catch {
  // Storage is switched off, and the system's theme stands.
}
