"""Takes the README's pictures of the playground: `python -m scripts.screenshots`."""

import io
from pathlib import Path

from PIL import Image

from tests.support.browser import Visitor, running_chromium
from tests.support.servers import running_server

IMAGES = Path(__file__).parents[1] / "docs/images"
FIXES = [
    (1, "email", "rahul.sharma@gmail.com"),
    (1, "phone", "982-314-5670"),
    (1, "date_of_birth", "1990-03-15"),
    (2, "email", "sanjaydubey@hotmail.com"),
    (2, "phone", "630-491-7606"),
]


def save(visitor: Visitor, name: str) -> None:
    """From the top of the page to the foot of the board, in few enough colours to stay small."""
    page = visitor.page
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0); document.fonts.ready")
    board = visitor.shown(".board").bounding_box()
    clip = {"x": 0, "y": 0, "width": 1440, "height": board["y"] + board["height"] + 12}
    picture = Image.open(io.BytesIO(page.screenshot(clip=clip, full_page=True))).convert("RGB")
    small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(IMAGES / name, optimize=True)


def main() -> None:
    with running_server() as server, running_chromium() as browser:
        visitor = Visitor(browser, server.url)
        for fix in FIXES:
            visitor.edit(*fix)
        save(visitor, "cleaning.png")
        visitor.tab("Pipeline debugging")
        visitor.choose("task_2")
        for node in ("F_merge", "E_enrich", "D_trans"):
            visitor.inspect(node)
        save(visitor, "pipeline.png")


if __name__ == "__main__":
    main()
