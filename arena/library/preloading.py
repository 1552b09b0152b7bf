"""What the fork server does once for all its workers. It imports little, as that is waited for."""

from importlib import import_module

from arena.game.rules import Rules, allowed
from arena.plugins.own_files import others_folders


def preload_words(rules: Rules) -> None:
    from arena.game.table import table_for  # this runs where numpy is loaded already

    others_folders()
    allowed(rules)
    table_for(rules)


def preload_kernels(rules: Rules) -> None:
    from arena.game.table import table_for

    table_for(rules).preload()


def preload_model_client() -> None:
    """It takes a second to import, and a model is played in many more processes than cores."""
    # Much of it is set up on first use. Nothing here sends a request.
    client = import_module("openai").OpenAI(api_key="none", base_url="http://localhost")
    client.chat.completions  # noqa: B018
    completion = import_module("openai.types.chat").ChatCompletion
    completion.construct(choices=[{"message": {}}], usage={})
