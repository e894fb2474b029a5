// The gallery's pictures. They are fetched one at a time, and only for the tiles that are in view.
const SETTLE_MS = 500;

const tiles = new Map(); // by their canvases
let version = 0, pictureVersion, settleTimer, isLoading = false, isSettling = false;

const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) tiles.get(target).isInView = isIntersecting;
  load();
});

async function fetched(name) {
  const response = await fetch(`thumbnails/${encodeURIComponent(name)}.jpg`);
  return createImageBitmap(await response.blob());
}

async function load() {
  if (isLoading) return;
  isLoading = true;
  for (let tile; !isSettling && (tile = [...tiles.values()].find((each) => each.isInView && each.version !== version)); ) {
    tile.version = version;
    const picture = await fetched(tile.name).catch(() => null);
    if (!picture || tile.version !== version) continue;
    Object.assign(tile.canvas, { width: picture.width, height: picture.height });
    tile.canvas.getContext("2d").drawImage(picture, 0, 0);
    tile.canvas.classList.add("drawn");
  }
  isLoading = false;
}

export function watch(canvas, name) {
  tiles.set(canvas, { canvas, name });
  watcher.observe(canvas);
}

export async function refresh() {
  await fetch("thumbnails", { method: "POST" }).catch(() => null);
  version += 1;
  load();
}

// After a change they are wiped at once, since they may show what has just been hidden.
export function showThumbnails(state) {
  if (state.page.picture_version === pictureVersion) return;
  pictureVersion = state.page.picture_version;
  version += 1;
  for (const canvas of tiles.keys()) {
    canvas.width = 1;
    canvas.classList.remove("drawn");
  }
  isSettling = true;
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => {
    isSettling = false;
    load();
  }, SETTLE_MS);
}
