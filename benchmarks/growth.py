"""How the cost grows with a ZIP's files and with rules, and what a packed gigabyte of XML costs to refuse.

python -m benchmarks.growth
"""

import io
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

import pikepdf

from benchmarks.measure import PROOFSUM, measure, target

SAMPLES = Path(__file__).parents[1] / "samples"
MOST_GROWTH = 12


def zip_of(count, folder, nested):
    """The files are no documents, so that the ZIP's own cost is not hidden by that of reading them."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(f"{number}.pdf", f"note {number}")
    path = folder / f"{count}.zip"
    if nested:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as outer:
            outer.writestr("inner.zip", data.getvalue())
    else:
        path.write_bytes(data.getvalue())
    return "check", path, "--jobs", "1"


def rules_of(count, folder):
    path = folder / f"{count}.csv"
    path.write_text("match,payee\n" + "".join(f"card payment shop {number},Shop\n" for number in range(count)))
    return "extract", *sorted(SAMPLES.glob("[gmprt]*/*.pdf")), "--rules", path, "--jobs", "1"


def packed_gigabyte(folder):
    packer = zlib.compressobj(9)
    packed = b"".join(packer.compress(bytes(10**7)) for _ in range(100)) + packer.flush()
    with pikepdf.open(min(SAMPLES.glob("nordlicht-rechnung/*.pdf"))) as pdf:
        pdf.attachments["factur-x.xml"] = b"<"
        pdf.attachments["factur-x.xml"].get_file().obj.write(packed, filter=pikepdf.Name.FlateDecode)
        pdf.save(path := folder / "packed.pdf", stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return path


def growth(name, count, arguments, status=0):
    small, large = (measure(*PROOFSUM, *arguments(size), statuses=(status,)).cpu for size in (count, 10 * count))
    figure = f"{small:.1f} s for {count:,}, {large:.1f} s for {10 * count:,}: {large / small:.1f} times"
    return target(name, figure, large <= MOST_GROWTH * small)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cost = measure(*PROOFSUM, "check", packed_gigabyte(folder), runs=3, statuses=(0, 1))
        met = [
            target("1 GB of XML", f"{cost.cpu:.2f} s, {cost.megabytes:.0f} MB", cost.cpu < 1 and cost.megabytes < 200),
            growth("files in a ZIP", 300, lambda count: zip_of(count, folder, nested=False), status=3),
            growth("files in an inner ZIP", 300, lambda count: zip_of(count, folder, nested=True), status=3),
            growth("rules", 500, lambda count: rules_of(count, folder)),
        ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
