"""Makes the README's picture of the web page, at a laptop's size and a phone's. It needs Chromium."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parent.parent
_HEIGHT, _LAPTOP, _PHONE, _GAP = 720, 1280, 370, 28


def _picture(page: Page) -> Image.Image:
    page.wait_for_timeout(1000)
    return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        portrait = Image.open(ROOT / ".cache/outside/astronaut.png").crop((0, 0, 512, 288))
        portrait.resize((1280, 720), Image.Resampling.LANCZOS).save(Path(folder, "camera.png"))
        arguments = "live camera.png -e vignette:strength=0.3 -e bloom:intensity=0.4 --looks golden_hour --fps 30"
        command = [
            sys.executable,
            "-m",
            "postfx",
            *arguments.split(),
            "--quality",
            "full",
            "--no-window",
            "--serve",
            "0",
        ]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as run:
            try:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.set_viewport_size({"width": _LAPTOP, "height": _HEIGHT})
                page.goto(run.stderr.readline().strip(), wait_until="domcontentloaded")
                page.locator(".tile canvas.drawn").nth(12).wait_for(state="attached", timeout=300_000)
                page.wait_for_timeout(8000)
                laptop = _picture(page)
                page.set_viewport_size({"width": _PHONE, "height": _HEIGHT})
                page.get_by_role("tab", name="Chain").click()
                phone = _picture(page)
            finally:
                run.terminate()
    sheet = Image.new("RGBA", (_LAPTOP + _GAP + _PHONE, _HEIGHT))
    sheet.paste(laptop)
    sheet.paste(phone, (_LAPTOP + _GAP, 0))
    sheet.save(ROOT / "docs/images/page.webp", quality=72)


if __name__ == "__main__":
    main()
