"""A playtest as JUnit XML: a failure for each finding, and a pass for each check that found nothing."""

import re
import shlex
from typing import get_args
from xml.etree import ElementTree

from ibgamer.play.replay_file import Oracle
from ibgamer.playtest.report import Finding, Report

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def render(report: Report) -> str:
    root = ElementTree.Element("testsuites", name="ibgamer playtest")
    suite = _add(root, "testsuite", name=report.game, timestamp=report.started_at[:19])
    properties = _add(suite, "properties")
    for name, value in {"url": report.url, "games": report.episodes, "steps": report.steps}.items():
        _add(properties, "property", name=name, value=str(value))

    def case(group: str, name: str) -> ElementTree.Element:
        return _add(suite, "testcase", classname=f"{report.game}.{group}", name=name, time="0")

    for oracle in get_args(Oracle):
        found = [finding for finding in report.findings if finding.oracle == oracle]
        for finding in found:
            failed = case(oracle, finding.id)
            _add(failed, "failure", _account(finding), message=finding.message, type=finding.kind)
            if finding.screenshot:  # The convention of Jenkins and GitLab.
                _add(failed, "system-out", f"[[ATTACHMENT|{finding.screenshot}]]")
        for finding in report.accepted:
            if finding.oracle == oracle:
                _add(
                    case(oracle, finding.id),
                    "skipped",
                    finding.message,
                    message=f"Accepted: {finding.accepted}",
                )
        if not found and oracle in report.oracles:
            clean = case(oracle, "no finding")
            if why_not := report.oracles[oracle]:
                _add(clean, "skipped", message=why_not)
    if report.stopped or not (report.passed or report.findings):
        reason = "The playtest was interrupted." if report.stopped else "Not every game could be played."
        errors = dict.fromkeys(game.error for game in report.games if game.error)
        _add(case("playtest", "ran to its end"), "error", "\n".join(errors), message=reason)
    _add(suite, "system-out", "\n".join(report.notes))

    counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error"}
    for element in (root, suite):
        element.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
        element.set("time", f"{report.seconds:.3f}")
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _account(finding: Finding) -> str:
    where = f"Seed {finding.seed}, player {finding.player}, at {finding.game_ms / 1000:.1f} s."
    parts = [
        finding.message,
        finding.detail,
        where,
        f"ibgamer replay {shlex.quote(finding.replay)}",
        finding.stack,
    ]
    return "\n".join(filter(None, parts))


def _add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: str) -> ElementTree.Element:
    """Text from a page may hold characters that XML cannot, even escaped."""
    element = ElementTree.SubElement(
        parent, tag, {name: _NOT_XML.sub("\ufffd", value) for name, value in attributes.items()}
    )
    element.text = _NOT_XML.sub("\ufffd", text)
    return element
