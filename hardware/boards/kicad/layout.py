"""Turns a design into a KiCad board."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path
from typing import Any

import pcbnew

from hardware.boards import router
from hardware.boards.design import UNBUILT, Design, Label, PlacedPart, Point

FOOTPRINTS = Path("/usr/share/kicad/footprints")
ORIGIN = 20, 260  # on KiCad's sheet, where y runs downwards
COPPER = pcbnew.F_Cu, pcbnew.B_Cu
# What the cheapest two-layer processes allow, or stricter.
RULES = {
    "m_MinClearance": 0.16,
    "m_TrackMinWidth": 0.2,
    "m_ViasMinSize": 0.6,
    "m_ViasMinAnnularWidth": 0.15,
    "m_MinThroughDrill": 0.3,
    "m_HoleToHoleMin": 0.5,
    "m_HoleClearance": 0.25,
    "m_CopperEdgeClearance": 0.5,
}
SCREW_HEAD, SMALLEST_SCREW = 7, 2.5


def nm(mm: float) -> int:
    return round(mm * 1e6)


def on_sheet(at: Point) -> Any:
    return pcbnew.wxPoint(nm(ORIGIN[0] + at[0]), nm(ORIGIN[1] - at[1]))


def off_sheet(at: Any) -> Point:
    return (at.x - nm(ORIGIN[0])) / 1e6, (nm(ORIGIN[1]) - at.y) / 1e6


def draw(design: Design, path: Path) -> None:
    pcbnew.KIID.SeedGenerator(1)  # or every run would differ in its items' ids and order
    board = pcbnew.NewBoard(str(path))
    settings = board.GetDesignSettings()
    for rule, mm in RULES.items():
        setattr(settings, rule, nm(mm))
    settings.GetNetClasses().GetDefault().SetClearance(nm(RULES["m_MinClearance"]))
    settings.m_MaxError = nm(0.03)  # coarser curves in the fills halve the files
    settings.SetAuxOrigin(on_sheet((0, 0)))
    board.GetTitleBlock().SetTitle(f"boardctl {design.name}. {UNBUILT}")
    for name in sorted({net for part in design.parts for net in part.nets.values()}):
        board.Add(pcbnew.NETINFO_ITEM(board, name))
    for part in design.parts:
        add_part(board, part)
    for number, at in enumerate(design.holes, start=1):
        add_footprint(board, "MountingHole:MountingHole_3.2mm_M3", f"H{number}", at)
    for label in design.labels:
        add_label(board, label)
    for pad in screw_holes(board):
        # A metal head or standoff would join whatever copper lay under it.
        pad.SetLocalClearance((nm(SCREW_HEAD) - pad.GetDrillSize().x) // 2)
    add_tracks(board, design)
    add_outline_and_ground(board, design)
    pcbnew.SaveBoard(str(path), board)
    # The filler takes its clearances from the saved project.
    board = pcbnew.LoadBoard(str(path))
    pcbnew.ZONE_FILLER(board).Fill(board.Zones())
    pcbnew.SaveBoard(str(path), board)


def add_footprint(board: Any, name: str, reference: str, at: Point) -> Any:
    library, item = name.split(":")
    folder = Path(__file__).parent if library == "boardctl" else FOOTPRINTS
    footprint = pcbnew.FootprintLoad(str(folder / f"{library}.pretty"), item)
    board.Add(footprint)
    footprint.SetReference(reference)
    footprint.Reference().SetVisible(False)  # the fabrication layer has it, and the silkscreen little room
    footprint.SetPosition(on_sheet(at))
    return footprint


def add_part(board: Any, part: PlacedPart) -> None:
    footprint = add_footprint(board, part.component.footprint, part.reference, part.at)
    footprint.SetValue(part.component.value)
    if part.on_back:
        footprint.Flip(on_sheet(part.at), True)
    footprint.Rotate(on_sheet(part.at), 10 * part.angle)
    if part.component.at_edge:
        for item in list(footprint.GraphicalItems()):
            if item.GetLayer() == pcbnew.F_SilkS:
                footprint.Delete(item)  # the outline would run off the board
    for pad in footprint.Pads():
        if net := part.net(pad.GetNumber()):
            pad.SetNet(board.FindNet(net))


def add_label(board: Any, label: Label) -> None:
    text = pcbnew.PCB_TEXT(board)
    text.SetText(label.words)
    text.SetPosition(on_sheet(label.at))
    text.SetTextSize(pcbnew.wxSize(nm(label.size), nm(label.size)))
    text.SetTextThickness(nm(0.16 * label.size))
    text.SetLayer(pcbnew.B_SilkS if label.on_back else pcbnew.F_SilkS)
    text.SetMirrored(label.on_back)
    board.Add(text)


def screw_holes(board: Any) -> list[Any]:
    """The board's own, and those that come with the Pi's footprint."""
    return [pad for pad in board.GetPads() if pad.GetDrillSize().x >= nm(SMALLEST_SCREW)]


def for_router(pad: Any) -> router.Pad:
    box = pad.GetBoundingBox()
    bare_hole = pad.GetAttribute() == pcbnew.PAD_ATTRIB_NPTH
    margin = 0.3 if bare_hole else 0
    size = box.GetWidth() / 1e6 + margin, box.GetHeight() / 1e6 + margin
    layers = tuple(index for index, layer in enumerate(COPPER) if pad.IsOnLayer(layer))
    return router.Pad(pad.GetNetname() or None, off_sheet(pad.GetPosition()), size, layers)


def add_tracks(board: Any, design: Design) -> None:
    def resolve(point: Point | str) -> Point:
        if isinstance(point, str):
            reference, pad = point.split(".")
            return off_sheet(board.FindFootprintByReference(reference).FindPadByNumber(pad).GetPosition())
        return point

    pads = [for_router(pad) for footprint in board.GetFootprints() for pad in footprint.Pads()]
    pads += [
        router.Pad(None, off_sheet(pad.GetPosition()), (SCREW_HEAD, SCREW_HEAD), (router.FRONT, router.BACK))
        for pad in screw_holes(board)
    ]
    fixed = [
        router.Segment(track.net, router.BACK if track.on_back else router.FRONT, start, end, track.width)
        for track in design.tracks
        for start, end in pairwise(map(resolve, track.points))
    ]
    routed = router.route(design.corners, design.noisy, pads, fixed)
    for segment in routed.segments:
        add_segment(board, segment)
    for net, at in routed.vias:
        via = pcbnew.PCB_VIA(board)
        via.SetPosition(on_sheet(at))
        via.SetWidth(nm(router.VIA))
        via.SetDrill(nm(router.VIA_DRILL))
        via.SetNet(board.FindNet(net))
        board.Add(via)


def add_segment(board: Any, segment: router.Segment) -> None:
    track = pcbnew.PCB_TRACK(board)
    track.SetStart(on_sheet(segment.start))
    track.SetEnd(on_sheet(segment.end))
    track.SetWidth(nm(segment.width))
    track.SetLayer(COPPER[segment.layer])
    track.SetNet(board.FindNet(segment.net))
    board.Add(track)


def add_outline_and_ground(board: Any, design: Design) -> None:
    (left, bottom), (right, top) = design.corners
    outline = pcbnew.PCB_SHAPE(board)
    outline.SetShape(pcbnew.SHAPE_T_RECT)
    outline.SetStart(on_sheet((left, top)))
    outline.SetEnd(on_sheet((right, bottom)))
    outline.SetLayer(pcbnew.Edge_Cuts)
    outline.SetWidth(nm(0.1))
    board.Add(outline)
    for layer in COPPER:
        zone = pcbnew.ZONE(board)
        zone.SetLayer(layer)
        zone.SetNet(board.FindNet("GND"))
        zone.SetLocalClearance(nm(0.3))
        zone.SetMinThickness(nm(0.25))
        zone.SetThermalReliefGap(nm(0.3))
        zone.SetThermalReliefSpokeWidth(nm(0.4))
        zone.Outline().NewOutline()
        for corner in map(on_sheet, ((left, bottom), (right, bottom), (right, top), (left, top))):
            zone.Outline().Append(corner.x, corner.y)
        board.Add(zone)
