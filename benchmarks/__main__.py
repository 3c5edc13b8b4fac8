"""Run the speed benchmarks one after another: python benchmarks [NAME ...]. Each also runs alone, with options."""

import subprocess
import sys
from pathlib import Path

for name in sys.argv[1:] or ("fits", "workflow", "features", "recovery", "scale"):
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
