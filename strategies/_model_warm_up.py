"""For `model`: setting up its client once for all workers, of which it has many more than cores."""

import openai
from openai.types.chat import ChatCompletion

# It takes a second to import, and much of it is set up on first use. Nothing here sends a request.
openai.OpenAI(api_key="none", base_url="http://localhost").chat.completions  # noqa: B018
ChatCompletion.construct(choices=[{"message": {}}], usage={})
