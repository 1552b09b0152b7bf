"""For `model`: importing its client once for all workers, of which it has many more than cores."""

import anyio._backends._asyncio
import anyio.from_thread  # noqa: F401
import httpx2

httpx2.AsyncHTTPTransport(verify=False)  # which imports the rest, and sends nothing
