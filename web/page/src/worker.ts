// The service worker. It keeps the page's own files for when the server is out of reach.
// Characters and games are in local storage, and no call to the API is answered here.

interface WorkerEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}

/** How long a weak signal may hold up a page that is kept. */
const NETWORK_TIMEOUT = 3000;
const PAGE = new URL(".", location.href).href;

const isVersioned = (url: string) => url.startsWith(PAGE) && /\.(js|css|svg)\?v=\w+$/.test(url);

/** The page is stored after the files that it names, so that the kept one is always whole. */
async function keep(page: Response) {
  if (!page.ok) return;
  const cache = await caches.open(PAGE);
  const links = (await page.clone().text()).match(/[\w./]+\?v=\w+/g) ?? [];
  const wanted = links.map((link) => new URL(link, PAGE).href);
  const held = (await cache.keys()).map(({ url }) => url).filter(isVersioned);
  await cache.addAll(wanted.filter((url) => !held.includes(url)));
  await cache.put(PAGE, page);
  await Promise.all(held.filter((url) => !wanted.includes(url)).map((url) => cache.delete(url)));
}

async function openPage(event: WorkerEvent) {
  const fresh = fetch(event.request);
  event.waitUntil(fresh.then((page) => keep(page.clone())).catch(() => undefined));
  const kept = await caches.match(PAGE);
  if (!kept) return fresh;
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, NETWORK_TIMEOUT));
  const answer = await Promise.race([fresh.catch(() => undefined), late]);
  return answer && answer.status < 500 && answer.status !== 429 ? answer : kept;
}

addEventListener("install", (event) => (event as WorkerEvent).waitUntil(fetch(PAGE).then(keep)));

addEventListener("fetch", (given) => {
  const event = given as WorkerEvent;
  const { request } = event;
  if (request.mode === "navigate" && request.url.split(/[?#]/)[0] === PAGE)
    event.respondWith(openPage(event));
  else if (isVersioned(request.url))
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
});

export {};
