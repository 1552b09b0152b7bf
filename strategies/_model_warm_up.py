"""For `model`: importing its client once for all workers, of which it has many more than cores."""

import anyio.from_thread
import httpx2

# Both import most of themselves on first use. Nothing here sends a request.
anyio.run(anyio.sleep, 0)
httpx2.AsyncHTTPTransport()
