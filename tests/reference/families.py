"""Checks that KBBvKN's positions are compared in every orientation when they are grouped into families.

Usage: families.py ENDLORE_BINARY
"""

import json
import subprocess
import sys

EXPECTED = {"exit": [133], "white_to_move and win and depth == 66": [9, 8, 7, 5, 1, 1, 1]}


def main():
    for condition, expected in EXPECTED.items():
        command = [sys.argv[1], "find", "KBBvKN", "--where", condition, "--families", "--json", "--quiet"]
        families = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["families"]
        sizes = [len(family) for family in families]
        if sizes != expected:
            sys.exit(f"`{condition}` has families of {sizes}, not {expected}")
    print("KBBvKN's families are right")


if __name__ == "__main__":
    main()
