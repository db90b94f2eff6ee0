"""Install lexbuild and its development tools into a virtual environment."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

TORCH = "torch==2.13.0"
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"


def main(folder: Path) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("lexbuild needs Python 3.11 or newer. Name one: make PYTHON=python3.12")
    python = folder / "bin" / "python"
    if not (folder / "bin" / "pip").exists():
        venv.create(folder, with_pip=True, symlinks=True)

    def install(*arguments: str, may_fail: bool = False) -> bool:
        command = [str(python), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
        done = subprocess.run(command, capture_output=may_fail)
        if done.returncode and not may_fail:
            sys.exit("The installation failed: see pip's message above.")
        return not done.returncode

    print(f"Installing into {folder}. The first time, this takes a few minutes.", flush=True)
    has_torch = any(folder.glob("lib/*/site-packages/torch"))
    if sys.platform == "linux" and not has_torch and not has_gpu():
        # PyPI's torch for Linux brings gigabytes of CUDA. Look for a CPU build where pip is
        # set to look, then on PyTorch's own index; failing both, the large one works too.
        cpu_build = ("--no-deps", "--retries", "1", f"{TORCH}+cpu")
        if not install(*cpu_build, may_fail=True):
            install(*cpu_build, "--index-url", CPU_BUILDS, "--timeout", "15", may_fail=True)
    install("--quiet", "--editable", ".[dev]")


def has_gpu() -> bool:
    lister = shutil.which("nvidia-smi")
    return bool(lister and b"GPU" in subprocess.run([lister, "-L"], capture_output=True).stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
