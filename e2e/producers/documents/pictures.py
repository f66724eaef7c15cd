"""Writes QR codes into the current folder with real producers. Each holds the marker of its file's name."""

import base64
import io
import random
import subprocess
from collections.abc import Callable
from email.message import EmailMessage
from pathlib import Path

import docx
import qrcode
import qrcode.image.svg
import segno
import xlsxwriter
from PIL import Image, ImageFilter, ImageOps
from qrcode.image.styledpil import StyledPilImage
from qrcode.image.styles.moduledrawers.pil import CircleModuleDrawer, GappedSquareModuleDrawer, RoundedModuleDrawer
from reportlab.graphics import renderPDF, renderSVG
from reportlab.graphics.barcode.qr import QrCodeWidget
from reportlab.graphics.shapes import Drawing
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def marker(name: str) -> str:
    return f"https://marker.test/{Path(name).stem}/end"


def png(name: str, scale: int = 6, **options: object) -> io.BytesIO:
    data = io.BytesIO()
    segno.make(marker(name), error="m").save(data, kind="png", scale=scale, **options)
    data.seek(0)
    return data


def code(name: str, scale: int = 6) -> Image.Image:
    return Image.open(png(name, scale)).convert("RGB")


def photograph(name: str) -> Image.Image:
    """Puts a slanted, blurred code of low contrast among noise."""
    noise = Image.frombytes("L", (300, 200), random.Random(1).randbytes(60_000)).resize((3000, 2000), Image.Resampling.BICUBIC)
    slanted = code(name, 9).convert("L").transform((420, 420), Image.Transform.QUAD, (-20, -5, -50, 380, 370, 350, 390, -45), fillcolor=255)
    noise.paste(slanted.point(lambda grey: 70 + grey // 2), (1900, 700))
    return noise.filter(ImageFilter.GaussianBlur(1.5))


def stored_pictures() -> None:
    changes: dict[str, Callable[[Image.Image], Image.Image]] = {
        "inverted.png": ImageOps.invert,
        "mirrored.png": ImageOps.mirror,
        "turned-30.png": lambda i: i.rotate(30, Image.Resampling.BICUBIC, expand=True, fillcolor="white"),
        "turned-45.jpg": lambda i: i.rotate(45, Image.Resampling.BICUBIC, expand=True, fillcolor="white"),
        "turned-200.jpg": lambda i: ImageOps.invert(i).rotate(200, Image.Resampling.BICUBIC, expand=True),
        "stretched.png": lambda i: i.resize((400, 220)),
        "shrunk.jpg": lambda i: i.resize((96, 96), Image.Resampling.LANCZOS),
        "cmyk.jpg": lambda i: i.convert("CMYK"),
        "one-bit.bmp": lambda i: i.convert("1"),
        **dict.fromkeys(["plain.bmp", "plain-gif.gif", "plain-tiff.tiff", "plain-webp.webp"], lambda i: i),
    }
    for name, change in changes.items():
        change(code(name)).save(name)
    code("icon.ico").save("icon.ico", sizes=[(128, 128)])
    code("fax.tiff").convert("1").save("fax.tiff", compression="group4")
    photograph("photograph.jpg").save("photograph.jpg", quality=70, progressive=True)
    Image.new("RGB", (222, 222), "white").save("animated.gif", save_all=True, append_images=[code("animated.gif")])
    Path("bare.png").write_bytes(png("bare.png", 1, border=0).read())
    Path("clear.png").write_bytes(png("clear.png", light=None).read())
    Path("white-on-clear.png").write_bytes(png("white-on-clear.png", dark="white", light=None).read())
    subprocess.run(["qrencode", "-v", "30", "-o", "version-30.png", marker("version-30")], check=True)
    sheet = Image.new("RGB", (900, 600), "white")
    for i in range(6):
        sheet.paste(code(f"several-{i}" if i != 4 else "several"), (i % 3 * 280, i // 3 * 280))
    sheet.save("several.png")
    for name, drawer in {"dots.png": CircleModuleDrawer, "gaps.png": GappedSquareModuleDrawer, "round.png": RoundedModuleDrawer}.items():
        styled = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_H)
        styled.add_data(marker(name))
        styled.make_image(StyledPilImage, module_drawer=drawer(), embedded_image=Image.new("RGB", (50, 50), "red")).save(name)


def widget(name: str) -> Drawing:
    drawing = Drawing(120, 120)
    drawing.add(QrCodeWidget(marker(name)))
    return drawing


def pdf(name: str, draw: Callable[[Canvas], object]) -> None:
    page = Canvas(name)
    page.drawString(72, 720, "The menu of the week")
    page.grid([50, 300, 550], range(50, 700, 20))
    draw(page)
    page.save()


def turned(page: Canvas) -> None:
    page.rotate(25)
    renderPDF.draw(widget("turned-paths"), page, 300, 200)


def dotted(page: Canvas) -> None:
    for y, row in enumerate(segno.make(marker("circles")).matrix):
        for x in (x for x, is_dark in enumerate(row) if is_dark):
            page.circle(100 + 4 * x, 400 - 4 * y, 2, stroke=0, fill=1)


def pdfs() -> None:
    pdf("paths.pdf", lambda page: renderPDF.draw(widget("paths"), page, 300, 300))
    pdf("turned-paths.pdf", turned)
    pdf("circles.pdf", dotted)
    pdf("image.pdf", lambda page: page.drawImage(ImageReader(code("image")), 100, 300))
    pdf("inline.pdf", lambda page: page.drawInlineImage(code("inline"), 100, 300))
    masked = Image.new("RGBA", code("mask").size, "black")
    masked.putalpha(ImageOps.invert(code("mask").convert("L")))
    pdf("mask.pdf", lambda page: page.drawImage(ImageReader(masked), 100, 300, mask="auto"))
    segno.make(marker("strokes")).save("strokes.pdf", scale=3)
    for name, mode in {"pdf-fax.pdf": "1", "pdf-palette.pdf": "P", "pdf-jpeg.pdf": "RGB"}.items():
        code(name).convert(mode).save(name)


def qrencode(name: str, *options: str) -> str:
    return subprocess.run(["qrencode", *options, "-o", "-", marker(name)], check=True, capture_output=True, text=True).stdout


def rows(name: str, row: str, dark: str, light: str) -> str:
    return "".join(row % "".join(dark if module else light for module in line) for line in segno.make(marker(name)).matrix)


def mail(name: str, page: str, picture: bytes = b"") -> None:
    message = EmailMessage()
    message["From"], message["Subject"] = "desk@sender.test", "Notice"
    message.set_content(f"<html><body>{page}</body></html>", subtype="html")
    if picture:
        message.add_related(picture, "image", "png", cid="<code>")
    Path(name).write_bytes(bytes(message))


def drawn() -> None:
    segno.make(marker("lines")).save("lines.svg", scale=4)
    renderSVG.drawToFile(widget("reportlab"), "reportlab.svg")
    qrcode.make(marker("path"), image_factory=qrcode.image.svg.SvgPathImage).save("path.svg")
    qrcode.make(marker("millimetres"), image_factory=qrcode.image.svg.SvgImage).save("millimetres.svg")
    for name, options in {
        "rectangles.svg": ["-t", "SVG"],
        "half-blocks.txt": ["-t", "UTF8"],
        "inverted-blocks.txt": ["-t", "UTF8i"],
        "number-signs.txt": ["-t", "ASCII"],
    }.items():
        Path(name).write_text(qrencode(name, *options), encoding="utf-8")
    mail("table.eml", "<table>" + rows("table", "<tr>%s</tr>\n", '<td bgcolor="#000"></td>', "<td></td>") + "</table>")
    boxes = rows("boxes", "<div>%s</div>", '<span class="d"></span>', "<span></span>")
    mail("boxes.eml", "<style>span{background:#fff} .d{background:rgb(0,0,80)}</style>" + boxes)
    mail("entities.eml", "<p>" + rows("entities", "%s<br>\n", "&#9608;", '<span style="color:transparent">&#9608;</span>') + "</p>")
    mail("preformatted.eml", f"<pre>{qrencode('preformatted', '-t', 'UTF8')}</pre>")


def carried() -> None:
    mail("related.eml", '<img src="cid:code">', png("related").read())
    mail("data-address.eml", f'<img src="data:image/png;base64,{base64.b64encode(png("data-address").read()).decode()}">')
    mail("lure.eml", 'Your mailbox will be suspended today. Scan the code to keep it. <img src="cid:code">', png("lure").read())
    for name, words in {"word.docx": "Scan the QR code for our menu.", "word-lure.docx": "Your password expires today."}.items():
        document = docx.Document()
        document.add_paragraph(words)
        document.add_picture(png(name))
        document.save(name)
    with xlsxwriter.Workbook("excel.xlsx") as book:
        book.add_worksheet().insert_image("A1", "code.png", {"image_data": png("excel")})


stored_pictures()
pdfs()
drawn()
carried()
