"""`python doc_examples.py PAGE` runs a page's examples in order, in the current folder."""

import doctest
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


class Block(NamedTuple):
    language: str
    title: str
    text: str
    line: int


def blocks(page):
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if token.type == "fence":
            language, title = re.fullmatch(r'(\w*)(?: title="(.*)")?', token.info).groups("")
            yield Block(language, title, token.content, token.map[0] + 1)


def matches(shown, printed):
    shown, printed = (re.sub(r"(?<![\d.])\d+\.\d\d(?!\d)", "SECONDS", each) for each in (shown, printed))
    return doctest.OutputChecker().check_output(shown, printed, FLAGS)


def run_console(text):
    entries = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text)
    status = 0
    for (command, shown), (following, _) in zip(entries, [*entries[1:], ("", "")], strict=True):
        script = f"(exit {status}); {command}"
        finished = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        status = finished.returncode
        if not matches(shown, finished.stdout) or (status and following != "echo $?"):
            sys.exit(f"$ {command}\nexited {status}, and printed:\n{finished.stdout}\nThe page has:\n{shown}")


def run_page(page):
    names = vars(sys.modules["__main__"])
    for block in blocks(page):
        if block.title:
            Path(block.title).write_text(block.text, encoding="utf-8")
        elif block.language == "console":
            run_console(block.text)
        elif block.language == "python" and block.text.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(block.text, {}, page.name, str(page), block.line)
            test.globs = names
            if doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed:
                sys.exit(1)
        elif block.language == "python":
            exec(compile("\n" * block.line + block.text, str(page), "exec"), names)
        elif block.language not in ("text", "sh"):
            sys.exit(f"line {block.line}: a {block.language!r} block is neither run nor saved")


if __name__ == "__main__":
    # The page's own names live in __main__, so that they can be pickled; this module's must not.
    from doc_examples import run_page

    sys.path.insert(0, "")
    run_page(Path(sys.argv[1]))
