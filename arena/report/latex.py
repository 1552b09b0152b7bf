"""The leaderboard as a LaTeX table that compiles alone, and can also be `\\input`."""

from collections.abc import Iterable

from arena.report.board import Board
from arena.wording import printable

_OPENING = r"""\ifdefined\section \def\arenaend{}\else
  \documentclass{article}\usepackage[T1]{fontenc}\begin{document}\def\arenaend{\end{document}}
\fi
% pdfLaTeX stops at letters that it has no font for, so there they show as code points.
\ifdefined\Umathcode \def\arenachar#1#2{#1}\else \def\arenachar#1#2{[U+#2]}\fi
\begin{table}[ht]\centering\small"""

_SPECIAL = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
    "†": r"\dag{}",
    # Braces keep these from joining into dashes, or from being read as part of a row's end.
    "-": "{-}",
    "[": "{[}",
    "*": "{*}",
}
_LATIN = set("ĄąĆćČčĎďĘęĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž")


def as_latex(board: Board) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(_escape, cells)) + r" \\"

    remarks = [
        _escape(" ".join(text.splitlines()))
        for text in (*map(str, board.faults.values()), *board.remark_lines, *board.notes)
    ]
    remarks += [rf"\texttt{{{_escape(command)}}}" for command in board.commands]
    return "\n".join(
        [
            _OPENING,
            rf"\caption{{{_escape(board.headline)}}}\medskip",
            rf"\begin{{tabular}}{{{''.join(side[0] for side in board.alignment)}}}\hline",
            line(board.headings) + r" \hline",
            *(line(board.cells(row).values()) for row in board.rows),
            r"\hline\end{tabular}\par\medskip\raggedright\footnotesize",
            *(rf"{remark}\par" for remark in remarks),
            r"\end{table}",
            r"\arenaend",
        ]
    )


def _escape(text: str) -> str:
    def spelt(char: str) -> str:
        known = char.isascii() or "À" <= char <= "ÿ" or char in _LATIN
        return _SPECIAL.get(char, char if known else rf"\arenachar{{{char}}}{{{ord(char):04X}}}")

    return "".join(map(spelt, printable(text)))
