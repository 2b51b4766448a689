"""Settings for every test, the notebooks' kernels included."""

import os
from importlib.util import find_spec

import pytest

os.environ["COURSE_OFFLINE"] = "1"
os.environ["TQDM_DISABLE"] = "1"
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already share out the CPUs


def claims(outputs):
    found = (output.get("metadata", {}).get("claim") for output in outputs)
    return [claim["status"] for claim in found if claim]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Fail a notebook cell that warns, or makes a false claim, or fewer claims than are stored.

    Without PyTorch, a cell tagged `pytorch` must still run, but has nothing to compare.
    """
    if not hasattr(item, "cell"):
        return (yield)
    if lacks_pytorch := "pytorch" in item.cell.metadata.get("tags", []) and not find_spec("torch"):
        item.options["check"] = False
    result = yield
    outputs = item.test_outputs or []
    for output in outputs:
        if output.get("name") == "stderr":
            pytest.fail(f"The cell warns: {output['text']}", pytrace=False)
        if claims([output]) == ["fails"]:
            pytest.fail(output["data"]["text/plain"], pytrace=False)
    if lacks_pytorch:
        pytest.skip("PyTorch is not installed.")
    assert len(claims(outputs)) == len(claims(item.cell.outputs))
    return result
