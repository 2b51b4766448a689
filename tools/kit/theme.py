"""An empty 16:9 presentation, with the course's colours and a layout for each kind of slide."""

import re
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

import pptx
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


_TITLE = Place("title", 48, 46, 864, 74, 30, 24, bold=True)
_HEAD = {"title": _TITLE, "kicker": Place("body", 48, 18, 864, 26, 18, 18, "accent1")}
_BODY = Place("body", 48, 124, 864, 376)
FOOT = {
    "footer": Place("ftr", 48, 510, 700, 20, 12, 12, "tx2"),
    "number": Place("sldNum", 852, 510, 60, 20, 12, 12, "tx2"),
}
_ASKED = _BODY._replace(top=104, width=580, height=396, size=26)
_OPTIONS = Place("body", 668, 104, 244, 396, 26, 20, "accent1", bold=True)
_VOTE = _HEAD | {"title": _TITLE._replace(height=50), "body": _ASKED, "options": _OPTIONS}
LAYOUTS = {
    "Cover": {
        "title": Place("ctrTitle", 72, 170, 816, 130, 50, 40, anchor="ctr", bold=True),
        "kicker": Place("body", 72, 120, 816, 40, 26, 26, "accent1"),
        "body": Place("subTitle", 72, 316, 816, 60, 26, 26, "tx2"),
    },
    "Text": _HEAD | {"body": _BODY},
    "Figure": _HEAD | {"figure": Place("pic", 24, 120, 912, 386)},
    "Figure and text": _HEAD
    | {"figure": Place("pic", 40, 120, 540, 386), "body": Place("body", 600, 130, 312, 370, 24)},
    "Vote": _VOTE,
    "Vote on a table": _VOTE
    | {"body": _ASKED._replace(height=190), "table": Place("tbl", 48, 304, 580, 190, 20)},
    "Vote on code": _VOTE
    | {
        "body": _ASKED._replace(height=230),
        "options": _OPTIONS._replace(height=230),
        "code": Place("body", 48, 350, 864, 150, 18, 18),
    },
    "Answer": _HEAD
    | {"title": _TITLE._replace(size=36, colour="accent2"), "body": _BODY._replace(size=32)},
}
_COLOURS = {
    "dk1": palette.INK,
    "dk2": "#595959",
    "accent1": palette.BLUE,
    "accent2": "#007A59",  # the course's green, dark enough for text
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
    text = f"<a:r><a:t>{name.capitalize()}</a:t></a:r>"
    if name == "number":
        text = '<a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"><a:t>1</a:t></a:fld>'
    return parse_xml(
        f"""<p:sp {nsdecls("p", "a")}>
        <p:nvSpPr><p:cNvPr id="{index + 2}" name={quoteattr(name)}/>
          <p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
          <p:nvPr><p:ph type="{place.kind}" idx="{index}"/></p:nvPr></p:nvSpPr>
        <p:spPr><a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>
          <a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr>
        <p:txBody>
          <a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="{place.anchor}"><a:noAutofit/></a:bodyPr>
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
    for index, (name, place) in enumerate((places | FOOT).items()):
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
    _lay_out(deck.slide_master, {"title": _TITLE, "body": _BODY})
    for spare in list(deck.slide_layouts)[len(LAYOUTS) :]:
        deck.slide_layouts.remove(spare)
    for layout, (name, places) in zip(deck.slide_layouts, LAYOUTS.items(), strict=True):
        layout.name = name
        layout.element.attrib.pop("type", None)
        _lay_out(layout, places)
    return deck
