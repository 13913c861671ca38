"""One folder with everything that an independent checker needs. See docs/guides/codecheck.md."""

import hashlib
import json
import shutil
from pathlib import Path

from whichway.core.atomic import Paths, replacing
from whichway.cubes import values_checksum
from whichway.figures.summaries import Cubes
from whichway.studies.paper.codecheck import provenance, timings
from whichway.studies.paper.verification.report import verdict
from whichway.studies.tables import markdown_grid, save


def write_bundle(
    folder: str | Path,
    manifest: Paths,
    verification: str | Path,
    cubes: Cubes,
    logs: str | Path,
) -> None:
    """Fill `folder`. The manifest's files keep their paths relative to the working directory."""
    with replacing(folder) as partial:
        outputs = partial / "outputs"
        sums = [
            f"{_copy(Path(file), outputs)}  outputs/{Path(file).as_posix()}\n" for file in manifest
        ]
        (partial / "SHA256SUMS").write_text("".join(sums), encoding="utf-8")
        shutil.copyfile(verification, partial / "verification.json")
        report = json.loads(Path(verification).read_text(encoding="utf-8"))

        checksums = {name: values_checksum(cube) for name, cube in cubes.items()}
        machine = provenance.machine()
        record = {"machine": machine, "packages": provenance.packages(), "cube_values": checksums}
        (partial / "provenance.json").write_text(json.dumps(record, indent=1), encoding="utf-8")
        costs = timings.by_rule(Path(logs))
        save(costs, [partial / "timings.csv"])

        sections = [
            "# whichway: material for a CODECHECK",
            f"Verification **{verdict(report)}**; see `outputs/` for its report.",
            f"`outputs/` holds the {len(sums)} files of the manifest; check them with "
            "`sha256sum --check SHA256SUMS`. `provenance.json` has every package's version.",
            "## The machine that built this folder",
            markdown_grid(["Item", "Value"], machine.items(), 2),
            "## The values in each cube",
            markdown_grid(["Experiment", "SHA-256"], checksums.items(), 2),
            "## Timings",
            costs.caption,
            markdown_grid(costs.header, costs.rows, costs.names),
        ]
        text = "\n\n".join(section.rstrip() for section in sections) + "\n"
        (partial / "README.md").write_text(text, encoding="utf-8")


def _copy(file: Path, outputs: Path) -> str:
    """Copy `file` to the same path under `outputs`, and return its SHA-256."""
    content, copy = file.read_bytes(), outputs / file.relative_to(file.anchor)
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(content)
    return hashlib.sha256(content).hexdigest()
