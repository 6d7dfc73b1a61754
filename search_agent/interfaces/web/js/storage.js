// What this browser remembers. Where storage is switched off, it lasts until the page is closed.

const kept = new Map();

export function recall(name) {
  try {
    return localStorage.getItem(`search-agent.${name}`) ?? "";
  } catch {
    return kept.get(name) ?? "";
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`search-agent.${name}`, value);
  } catch {
    kept.set(name, value);
  }
}
