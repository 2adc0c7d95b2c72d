import ast
from pathlib import Path

import pytest

from reader.learn import settings

READER = Path(settings.__file__).parents[1]
FILES = sorted([*READER.glob("learn/*.py"), *READER.glob("loop/*.py")])
EXEMPT = ("settings.py", "paper_policy.py")  # the paper's loop has its own two numbers


@pytest.mark.parametrize(
    "path", [path for path in FILES if path.name not in EXEMPT], ids=lambda path: path.name
)
def test_the_learner_has_no_tuning_number_outside_its_settings(path):
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("_DECIMALS")]
    values = (node.value for node in ast.walk(ast.parse("\n".join(lines))) if isinstance(node, ast.Constant))
    assert {value for value in values if isinstance(value, int | float)} <= {0, 1, 2}


def test_every_setting_has_a_reason_and_a_use():
    body = ast.parse(Path(settings.__file__).read_text("utf-8")).body[1:]
    assert all(isinstance(node, ast.Expr) for node in body[1::2]) and len(body) % 2 == 0
    code = "".join(path.read_text("utf-8") for path in FILES)
    assert [name for name in vars(settings) if name.isupper() and f"settings.{name}" not in code] == []
