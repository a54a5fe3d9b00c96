// The usual compression middleware of Node's own server and of Express.
import compression from "compression";
import { gzip } from "./options.js";

const middleware = compression(gzip);

// Left to choose, it would take Brotli, which costs it more.
export function gzipOnly(request, response, next) {
  request.headers["accept-encoding"] &&= "gzip";
  middleware(request, response, next);
}
