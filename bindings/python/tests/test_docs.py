import re

from support import SOURCE


def test_the_manuals_examples_run_in_order():
    manual = SOURCE / "docs/python.md"
    text = manual.read_text()
    examples = list(re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    assert examples
    names = {"__name__": "__main__"}
    for example in examples:
        lines_above = "\n" * text.count("\n", 0, example.start(1))
        exec(compile(lines_above + example[1], manual, "exec"), names)
