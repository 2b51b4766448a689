"""An empty 16:9 presentation, with the course's colours and a layout for each kind of slide."""

import re
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

import pptx
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from helpers.plots import palette

WIDTH, HEIGHT = 960, 540  # all lengths are in points
INDENT = 40  # of a list
SPACING = 0.5  # between paragraphs, as a share of a line


class Place(NamedTuple):
    """A placeholder. Its text starts at `size`, and may shrink to `smallest` to fit."""

    kind: str
    left: int
    top: int
    width: int
    height: int
    size: int = 28
    smallest: int = 20
    colour: str = "tx1"
    anchor: str = "t"
    bold: bool = False
    margin: int = 0  # with a margin, the text stands on a tinted panel


_TITLE = Place("title", 48, 46, 864, 66, 26, 24, bold=True)
_KICKER = Place("body", 48, 20, 864, 24, 18, 18, "accent1")
_HEAD = {"title": _TITLE, "kicker": _KICKER}
_LOUD = {"title": _TITLE._replace(height=56, size=36, smallest=26), "kicker": _KICKER}
_BODY = Place("body", 48, 112, 864, 384)
FOOT = {
    "footer": Place("ftr", 48, 512, 700, 18, 12, 12, "tx2"),
    "number": Place("sldNum", 852, 512, 60, 18, 12, 12, "tx2"),
}
_ASKED = _BODY._replace(width=540, anchor="ctr")
_OPTIONS = Place("body", 616, 112, 296, 384, 28, 20, "accent1", "ctr", bold=True, margin=18)
_VOTE = _LOUD | {"body": _ASKED, "options": _OPTIONS}
LAYOUTS = {
    "Cover": {
        "title": Place("ctrTitle", 72, 170, 816, 130, 50, 40, "bg1", "ctr", bold=True),
        "kicker": Place("body", 72, 120, 816, 40, 26, 26, "bg1"),
        "body": Place("subTitle", 72, 316, 816, 60, 26, 26, "bg1"),
    },
    "Question": {
        "title": _TITLE._replace(top=70, height=130, size=44, smallest=32, anchor="ctr"),
        "kicker": _KICKER,
        "body": _BODY._replace(top=220, height=276),
    },
    "Text": _LOUD | {"body": _BODY},
    "Figure": _HEAD | {"figure": Place("pic", 24, 114, 912, 392)},
    "Live figure": _HEAD
    | {
        "title": _TITLE._replace(height=36),
        "figure": Place("pic", 24, 92, 912, 254),
        "body": Place("body", 48, 356, 864, 150, 22, 18),
    },
    "Vote": _VOTE,
    "Vote on a table": _VOTE
    | {"body": _ASKED._replace(height=190), "table": Place("tbl", 48, 310, 540, 186, 20)},
    "Vote on code": _VOTE
    | {
        "body": _ASKED._replace(height=220),
        "options": _OPTIONS._replace(height=220),
        "code": Place("body", 48, 356, 864, 140, 17, 17),
    },
    "Answer": _LOUD
    | {
        "body": _BODY._replace(height=220, size=30),
        "reminder": Place("body", 48, 346, 864, 150, 20, 18, "tx2", "ctr", margin=12),
    },
}
_COLOURS = {
    "dk1": palette.INK,
    "dk2": "#595959",
    "lt2": "#EDF3F8",
    "accent1": palette.BLUE,
    "accent2": palette.GREEN,
    "accent3": palette.ORANGE,
    "accent4": palette.RED,
    "accent5": palette.PURPLE,
    "accent6": palette.SKY,
}


def _placeholder(index: int, name: str, place: Place) -> Any:
    left, top, width, height = map(Pt, place[1:5])
    lettered = name == "options"
    indent = Pt(INDENT) if lettered else 0
    mark = '<a:buAutoNum type="alphaUcPeriod"/>' if lettered else "<a:buNone/>"
    font = '<a:latin typeface="Courier New"/>' if name == "code" else ""
    fill = '<a:solidFill><a:schemeClr val="bg2"/></a:solidFill>' if place.margin else ""
    insets = " ".join(f'{side}Ins="{Pt(place.margin)}"' for side in "ltrb")
    text = f"<a:r><a:t>{name.capitalize()}</a:t></a:r>"
    if name == "number":
        field = "{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}"
        text = f'<a:fld id="{field}" type="slidenum"><a:t>1</a:t></a:fld>'
    return parse_xml(
        f"""<p:sp {nsdecls("p", "a")}>
        <p:nvSpPr><p:cNvPr id="{index + 2}" name={quoteattr(name)}/>
          <p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
          <p:nvPr><p:ph type="{place.kind}" idx="{index}"/></p:nvPr></p:nvSpPr>
        <p:spPr><a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>
          <a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{fill}</p:spPr>
        <p:txBody>
          <a:bodyPr {insets} anchor="{place.anchor}"><a:noAutofit/></a:bodyPr>
          <a:lstStyle><a:lvl1pPr marL="{indent}" indent="{-indent}"
              algn="{"r" if name == "number" else "l"}">
            <a:spcBef><a:spcPts val="0"/></a:spcBef>
            <a:spcAft><a:spcPct val="{int(SPACING * 100_000)}"/></a:spcAft>
            <a:buFontTx/>{mark}
            <a:defRPr sz="{place.size * 100}" b="{int(place.bold)}">
              <a:solidFill><a:schemeClr val="{place.colour}"/></a:solidFill>{font}</a:defRPr>
          </a:lvl1pPr></a:lstStyle>
          <a:p>{text}</a:p></p:txBody></p:sp>"""
    )


def _lay_out(page: Any, places: dict[str, Place]) -> None:
    tree = page.shapes._spTree
    for shape in tree.findall(qn("p:sp")):
        tree.remove(shape)
    for index, (name, place) in enumerate(places.items()):
        tree.insert_element_before(_placeholder(index, name, place), "p:extLst")


def _restyle(master: Any) -> None:
    """python-pptx has no interface to a theme, so its XML is edited."""
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = part.blob.decode().replace('<a:latin typeface="Calibri"', '<a:latin typeface="Arial"')
    for name, colour in _COLOURS.items():
        new = f'<a:{name}><a:srgbClr val="{colour[1:]}"/></a:{name}>'
        xml = re.sub(f"<a:{name}>.*?</a:{name}>", new, xml, flags=re.DOTALL)
    part._blob = xml.encode()


def presentation() -> Any:
    """A presentation without slides. Each layout's placeholders are named as in LAYOUTS."""
    deck = pptx.Presentation()
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)  # it says 4:3
    _restyle(deck.slide_master)
    _lay_out(deck.slide_master, {"title": _TITLE, "body": _BODY} | FOOT)
    for spare in list(deck.slide_layouts)[len(LAYOUTS) :]:
        deck.slide_layouts.remove(spare)
    for layout, (name, places) in zip(deck.slide_layouts, LAYOUTS.items(), strict=True):
        layout.name = name
        layout.element.attrib.pop("type", None)
        _lay_out(layout, places if name == "Cover" else places | FOOT)
    cover = deck.slide_layouts[list(LAYOUTS).index("Cover")].background.fill
    cover.solid()
    cover.fore_color.theme_color = MSO_THEME_COLOR.ACCENT_1
    return deck
