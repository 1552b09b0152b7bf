"""Real days: the puzzles of a daily game, each with its date and the answers that came before it.

| File | Job |
|---|---|
| days.py | `Days`, the real days that a challenge plays |
| choosing.py | from the option `days` to `Days` |
| day_names.py | reading a day that is given as a date, a puzzle's number, today or yesterday |
| live_past.py | the earlier answers for one day's game, in live play and `arena grade` |
| puzzles.py | loading dated answers, from the user or from the stored copy |
| download.py | `arena puzzles`, which replaces the stored copy |
| web_address.py | keeping the password in its `--from` out of messages and files |
| dated_answers.py | finding the dates and the answers in a file |
| date_order.py | telling the day, the month and the year apart in a file's dates |
"""
