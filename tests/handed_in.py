"""Small programs in other languages, and a contest to hand them in to.

Each program guesses the words of words.txt in order, whatever its feedback.
"""

import json
from pathlib import Path

from support import WORDS

import arena

ANSWERS = WORDS[:4]

C = """
#include <stdio.h>
int main(void) {
    char word[16], feedback[16];
    FILE *words = fopen("words.txt", "r");
    while (fgets(word, sizeof word, words)) {
        fputs(word, stdout);
        if (!fgets(feedback, sizeof feedback, stdin)) break;
    }
}
"""
MAKEFILE = "solver: solver.c\n\t$(CC) -o $@ $<\n"
RUST = """
fn main() {
    for word in std::fs::read_to_string("words.txt").unwrap().lines() {
        println!("{word}");
        std::io::stdin().read_line(&mut String::new()).unwrap();
    }
}
"""
CARGO_TOML = '[package]\nname = "solver"\nversion = "0.1.0"\nedition = "2021"\n'
JAVA = """
public class Solver {
    public static void main(String[] arguments) throws Exception {
        var input = new java.util.Scanner(System.in);
        for (var word : java.nio.file.Files.readAllLines(java.nio.file.Path.of("words.txt"))) {
            System.out.println(word);
            input.nextLine();
        }
    }
}
"""
NODE = """#!/usr/bin/env node
const words = require("fs").readFileSync("words.txt", "utf8").split("\\n");
console.log(words.shift());
const lines = require("readline").createInterface({ input: process.stdin });
lines.on("line", () => console.log(words.shift()));
"""
SHELL = """#!/bin/sh
for word in $(cat "${1:-words.txt}"); do echo $word; read -r feedback; done
"""


def write_files(folder, files):
    """Write texts into a folder, by their names. A script is made executable."""
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        if text.startswith("#!"):
            path.chmod(0o755)


def word_lines(words=ANSWERS):
    """The text of a file with these words."""
    return "".join(f"{word}\n" for word in words)


def hand_in_program(files=None, person="ann", **options):
    """Write a person's folder in a contest, with an entrant file that has these options."""
    keys = {"strategy": "program"} | options
    toml = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    usual_files = {"mine.toml": toml, "words.txt": word_lines(), "solver.sh": SHELL}
    write_files(f"entries/{person}", usual_files | (files or {}))
    Path("rules.txt").touch()
    return f"entries/{person}/mine.toml"


def play(entrant, **options):
    """Play an entrant against each of ANSWERS."""
    return arena.run(entrant, **{"answers": ANSWERS} | options)


def error_of(entrant, **options):
    """The error of an entrant's row, or None if it has none."""
    [row] = play(entrant, **options).rows
    return row["error"]
