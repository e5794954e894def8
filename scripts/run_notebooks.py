"""Run the notebooks again in place, and keep what reads without a kernel: python scripts/run_notebooks.py [FILE ...]"""

import base64
import io
import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

FOLDER = Path(__file__).resolve().parents[1] / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"
SPENT_BAR = {"text/plain": ""}
SECONDS_A_CELL = 600  # the first use of a game compiles it
COLOURS = 256


def execute(notebook: NotebookNode) -> NotebookNode:
    client = NotebookClient(notebook, timeout=SECONDS_A_CELL, record_timing=False, store_widget_state=False)
    return client.execute(cwd=str(FOLDER))


def smaller_png(encoded: str) -> str:
    """A chart has few colours, so a palette keeps its looks at about half the size."""
    image, smaller = Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB"), io.BytesIO()
    image.quantize(COLOURS, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(smaller, "png", optimize=True)
    return base64.b64encode(smaller.getvalue()).decode()


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Without progress bars, live widgets, and anything that speaks of this computer."""
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        cell.outputs = [each for each in cell.outputs if each.get("data") != SPENT_BAR]
        for output in cell.outputs:
            data = output.get("data", {})
            data.pop(WIDGET, None)
            if "image/png" in data:
                data["image/png"] = smaller_png(data["image/png"])
                data["text/plain"] = output.metadata.get("image/png", {}).get("alt", data["text/plain"])
            if output.get("name") == "stderr":
                output.text = re.sub(r"^\S.*?:\d+: (?=\w*Warning: )", "", output.text, flags=re.MULTILINE)
    return notebook


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(FOLDER.glob("*.ipynb"))):
        nbformat.write(tidy(execute(nbformat.read(path, as_version=4))), path)
        print(f"{path.name}: {path.stat().st_size // 1000} kB", flush=True)
