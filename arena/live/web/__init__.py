"""`arena play`: playing a live game on a web page. Begin with play.py.

Each module uses only those below it.

    play.py         the whole visit: checks the options, opens the browser, plays and reports
    practice.py     arena's own offline page, for `--practice`
    driver.py       `PageDriver`, which keeps the `LiveGame` in step with the page
    modes.py        agrees with the site on hard or strict mode
    keyboard.py     types one guess, and sees whether the site takes it
    board.py        `BoardReader`, which reads the site's board and gets past what covers it
    recognition.py  opens an address, and works out which site it is
    tab.py          `Tab`, which puts a time limit on each step and translates its errors

In this package a "board" is a site's grid of tiles, and never the leaderboard.
"""
