"""Run a page's examples in order, in an empty folder, and check what they print.

A block whose first line is a comment with a file's name is saved as that file. Other `python`
blocks share one namespace, and `sh` blocks run line by line. A `text` block that directly follows
either is its output, in which `...` stands for anything.

A study can take an hour, so outside the tutorials the workflow runs with `--dry-run`. Lines that
install, benchmark or start CI are left out, and so is a block after `<!-- not run: why -->`.
"""

import argparse
import doctest
import io
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
IMAGE = re.compile(r"(?<=\]\()[^)\s]+\.png(?=\))")

_BLOCK = re.compile(
    r"^(?P<skip><!-- not run: .*? -->\n+)?```(?P<language>\S*)\n(?P<code>.*?)^```\n"
    r"(?:\n```text\n(?P<output>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)
_FILE = re.compile(r"# (\w+\.\w+)\n")
_LEFT_OUT = re.compile(r"(pip|uv|conda|git|source) |\.ci/")
_WORKFLOW = re.compile(r"snakemake|whichway (reproduce|batch)")


def run(page: Path, figures: Path | None = None, update: bool = False) -> None:
    """Raise if an example fails. The page's images that the examples draw go to `figures`."""
    text = written = page.read_text(encoding="utf-8")
    namespace = {"__name__": "__main__"}
    with TemporaryDirectory() as folder, chdir(folder):
        sys.path.insert(0, folder)
        for block in _BLOCK.finditer(text):
            if block["skip"]:
                continue
            printed = _block(block, namespace, dry=page.parent.name != "tutorials")
            if block["output"] is None or _matches(block["output"], printed):
                continue
            if not update or "..." in block["output"]:
                raise AssertionError(f"{page} shows\n{block['output']}\nbut prints\n{printed}")
            tidy = re.sub(r" +$", "", printed, flags=re.MULTILINE).strip("\n") + "\n"
            before = text[block.start() : block.start("output")]
            written = written.replace(block[0], f"{before}{tidy}```\n")
        for link in IMAGE.findall(text):
            for drawn in Path().rglob(Path(link).name):
                if figures:
                    shutil.copy(drawn, figures)
                if update:
                    shutil.copy(drawn, page.parent / link)
    if written != text:
        page.write_text(written, encoding="utf-8")


def _block(block: re.Match, namespace: dict, dry: bool) -> str:
    language, code = block["language"], block["code"]
    if file := _FILE.match(code):
        Path(file[1]).write_text(code, encoding="utf-8")
    elif language == "python":
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(code, "<example>", "exec"), namespace)
        return printed.getvalue()
    elif language == "sh":
        return "".join(_line(line, dry) for line in code.replace("\\\n", "").splitlines())
    elif language != "text" and not language.startswith("{"):
        raise ValueError(f"a {language!r} block needs a file's name, or a reason not to run it")
    return ""


def _line(line: str, dry: bool) -> str:
    line = re.sub(r"(^|\s)#.*", "", line).strip()
    if not line or _LEFT_OUT.match(line):
        return ""
    if line.startswith("snakemake") and not Path("Snakefile").exists():
        shutil.copy(ROOT / "Snakefile", ".")
        for name in ("workflow", "config", "profiles"):
            shutil.copytree(ROOT / name, name)
    if dry and _WORKFLOW.match(line):
        line += " --dry-run"
    done = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"`{line}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _matches(shown: str, printed: str) -> bool:
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(shown, printed, flags)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("page", type=lambda name: Path(name).resolve())
    parser.add_argument("--figures", type=lambda name: Path(name).resolve())
    parser.add_argument("--update", action="store_true", help="store the outputs and the images")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    os.environ |= {"PATH": path, "COLUMNS": "90", "MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    run(**vars(parser.parse_args()))
