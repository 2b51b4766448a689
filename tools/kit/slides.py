"""Write each lesson's storyboard as a PowerPoint file."""

import copy
import io
from pathlib import Path
from typing import Any

from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from helpers._core.language import _, language_code, translated
from helpers.lessons import LESSONS, Lesson
from tools.kit import theme
from tools.kit.figures import Figure
from tools.kit.fitting import fitting_size
from tools.kit.markup import Paragraph, Run, paragraphs
from tools.kit.pages import Listing
from tools.kit.storyboard import Slide, storyboard
from tools.kit.theme import Place

_MARKS = {
    "bullet": ("a:buChar", {"char": "•"}),
    "number": ("a:buAutoNum", {"type": "arabicPeriod"}),
}
_BASELINES = {"sub": "-25000", "sup": "30000"}


def deck_name(lesson: Lesson) -> str:
    """Where a lesson's slides are, within the kit."""
    return f"slides/{lesson.name}.pptx"


def _type(frame: Any, text: list[Paragraph], size: int | None = None) -> None:
    for i, paragraph in enumerate(text):
        line = frame.add_paragraph() if i else frame.paragraphs[0]
        if paragraph.mark in _MARKS:
            tag, attributes = _MARKS[paragraph.mark]
            properties = line._p.get_or_add_pPr()
            properties.set("marL", str(Pt(theme.INDENT)))
            properties.set("indent", str(-Pt(theme.INDENT)))
            properties.append(properties.makeelement(qn(tag), attributes))
        for part in paragraph.runs:
            run = line.add_run()
            run.text = part.text
            run.font.size = Pt(size) if size else None
            run.font.bold = "strong" in part.styles or None
            run.font.italic = "em" in part.styles or None
            run.font.name = "Courier New" if "code" in part.styles else None
            run.font._element.set("lang", {"en": "en-GB"}.get(language_code(), language_code()))
            for style in part.styles & _BASELINES.keys():
                run.font._element.set("baseline", _BASELINES[style])


def _text(slide: Slide, name: str) -> list[Paragraph]:
    if name == "options":
        return [Paragraph([Run(option)], "letter") for option in slide.options]
    if name == "code":
        return [Paragraph([Run(line, frozenset({"code"}))]) for line in slide.code.splitlines()]
    if name in ("body", "reminder"):
        return paragraphs(getattr(slide, name))
    return paragraphs(f"# {getattr(slide, name)}")  # as a heading, "I. Is it..." starts no list


def _picture(shape: Any, place: Place, figure: Figure) -> None:
    """Show the whole picture, as large as its place allows, less the title that the slide has."""
    picture = shape.insert_picture(io.BytesIO(figure.png))
    picture.crop_left = picture.crop_right = picture.crop_bottom = 0
    picture.crop_top = figure.title_height
    width = min(place.width, place.height * figure.aspect)
    height = width / figure.aspect
    picture.left = Pt(place.left + (place.width - width) / 2)
    picture.top = Pt(place.top + (place.height - height) / 2)
    picture.width, picture.height = Pt(width), Pt(height)
    picture.element.nvPicPr.cNvPr.set("descr", figure.alt)


def _table(shape: Any, place: Place, rows: list[list[str]]) -> None:
    frame = shape.insert_table(len(rows), len(rows[0]))
    frame.element.nvGraphicFramePr.cNvPr.set("descr", ", ".join(rows[0]))
    lengths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
    for column, length in zip(frame.table.columns, lengths, strict=True):
        column.width = Pt(place.width * length / sum(lengths))
    for row, texts in zip(frame.table.rows, rows, strict=True):
        row.height = Pt(place.height / len(rows))
        for cell, text in zip(row.cells, texts, strict=True):
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            _type(cell.text_frame, paragraphs(text), place.size)


def _add(deck: Any, slide: Slide, footer: str) -> None:
    layout = deck.slide_layouts.get_by_name(slide.layout)
    page = deck.slides.add_slide(layout)
    for index, (name, place) in enumerate(theme.LAYOUTS[slide.layout].items()):
        shape = page.placeholders[index]
        shape.name = name
        if name == "figure" and slide.figure:
            _picture(shape, place, slide.figure)
        elif name == "table":
            _table(shape, place, slide.table)
        else:
            size = fitting_size(text := _text(slide, name), place)
            _type(shape.text_frame, text, None if size == place.size else size)
    for shape in layout.placeholders:  # python-pptx leaves these two on the layout
        if shape.name in theme.FOOT:
            element = copy.deepcopy(shape.element)
            element.spPr.clear()
            page.shapes._spTree.insert_element_before(element, "p:extLst")
            element.nvSpPr.cNvPr.set("id", str(100 + shape.shape_id))
            if shape.name == "footer":
                element.xpath(".//a:t")[0].text = footer
    _type(page.notes_slide.notes_text_frame, paragraphs("\n\n".join(slide.notes)))


def deck(lesson: Lesson) -> Any:
    """The lesson's presentation."""
    made, title = theme.presentation(), f"{lesson.id}. {translated(lesson.title)}"
    about = made.core_properties
    about.title, about.author, about.last_modified_by = title, "Evaluate & Explain", ""
    about.comments, about.language = "", language_code()
    for slide in storyboard(lesson):
        _add(made, slide, f"Evaluate & Explain · {title}")
    # python-pptx does not list the master of the notes in the presentation, as PowerPoint does.
    link = made.part.relate_to(made.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    made.element.sldMasterIdLst.addnext(
        parse_xml(
            f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{link}"/>'
            "</p:notesMasterIdLst>"
        )
    )
    return made


def write(folder: Path) -> Listing:
    """A deck for each lesson."""
    (folder / "slides").mkdir()
    for lesson in LESSONS.values():
        deck(lesson).save(folder / deck_name(lesson))
    about = _(
        "Each lesson has a PowerPoint file that you can edit, with its question, figures, votes "
        "and takeaways. The speaker notes give the misconceptions and what to say."
    )
    return Listing(_("Slides"), about, {_("Choose a lesson"): "#lessons"})
