"""Every code that the source can raise has a sentence, and gives that sentence its fields."""

import ast
from pathlib import Path
from string import Formatter

import nbgui
from nbgui.presentation.wording import TEMPLATES

MAKERS = {"Notice", "Refusal", "Fix", "column_fix", "reading_fix"}


def calls():
    for path in Path(nbgui.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in MAKERS and node.args:
                yield node


def given_fields(call):
    """None where they cannot be told from the source."""
    if call.func.id == "Refusal":
        names = {keyword.arg for keyword in call.keywords}
        return None if None in names else names
    if call.func.id == "Notice" and len(call.args) == 1 and all(key.arg != "parameters" for key in call.keywords):
        return set()
    if call.func.id == "Notice" and len(call.args) > 1 and isinstance(call.args[1], ast.Dict):
        keys = call.args[1].keys
        return {key.value for key in keys} if all(isinstance(key, ast.Constant) for key in keys) else None
    return None


def test_every_code_has_a_sentence_that_it_can_fill():
    faults, checked = [], 0
    for call in calls():
        code = call.args[0]
        if isinstance(code, ast.JoinedStr) and isinstance(start := code.values[0], ast.Constant):
            faults += [start.value] * (not any(known.startswith(start.value) for known in TEMPLATES))
        for option in [code.body, code.orelse] if isinstance(code, ast.IfExp) else [code]:
            if isinstance(option, ast.Constant):
                checked += 1
                fields = {field for _, field, _, _ in Formatter().parse(TEMPLATES.get(option.value, "")) if field}
                given = given_fields(call)
                faults += [option.value] * (option.value not in TEMPLATES or not (given is None or fields <= given))
    assert checked > 50 and faults == []
