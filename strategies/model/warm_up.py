"""A script that imports the HTTP client once, for all the workers that play a model.

A model has many more workers than the machine has cores, and each would repeat the imports.
"""

import anyio.from_thread
import httpx2

# Both libraries import most of themselves on first use. Nothing here sends a request.
anyio.run(anyio.sleep, 0)
httpx2.AsyncHTTPTransport()
