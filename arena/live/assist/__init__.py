"""`arena assist`: helping a person who plays the real game and types in its colours.

The conversation itself is in cli/assist_dialogue.py, which uses these modules:

    advice.py          picks the guesses and the likely answers to show at each move
    typed_rows.py      reads the word and the colours that the person types
    contradictions.py  explains why the colours that were typed cannot all be right
"""
