"""Live play: one game whose secret arena does not know, on a web site or beside a person.

`arena play` and `arena assist` (cli/play.py and cli/assist.py) take the same three steps.

1. A `LiveSession` (session.py) sets up the rules and loads the entrant. If the user named none,
   default_entrant.py picks the winner of a saved result, and stored_winner.py finds its plugin.
2. The loop (loop.py) asks the entrant for a guess, and hands the guess to a function that gets it
   played in the real game. That function is all that differs between the commands:

   - for `arena play`, it types the guess into a web page: see web/;
   - for `arena assist`, it suggests the guess to a person: see assist/.

3. That function records the feedback in a `LiveGame` (game.py), and the loop goes round again
   until the game is over. The command then prints the game.

What is particular to one web site lies in a plugin:

    site.py          `Site` and `Sight`, the public classes that a site plugin is written with
    sites/           the built-in plugins, and how to add one
    site_plugins.py  finds the plugins, built in or installed

Beneath web/ and the plugins, browser.py starts and stops the browser, and controls.py presses keys
and clicks. Their JavaScript, and the practice page, are in templates/.
"""
