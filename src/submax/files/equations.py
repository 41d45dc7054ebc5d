"""Equations as TeX, which language models read well: from Word's OMML and from the web's MathML."""

import re
from collections.abc import Mapping

from bs4 import Tag
from lxml.etree import QName, _Element

_OMML = {  # each <name> is the child of that name
    "f": r"\frac{<num>}{<den>}",
    "sSup": "<e>^{<sup>}",
    "sSub": "<e>_{<sub>}",
    "sSubSup": "<e>_{<sub>}^{<sup>}",
    "sPre": "{}_{<sub>}^{<sup>}<e>",
    "rad": r"\sqrt[<deg>]{<e>}",
    "func": " <fName> <e> ",
    "limLow": "<e>_{<lim>}",
    "limUpp": "<e>^{<lim>}",
    "nary": " <chr>_{<sub>}^{<sup>} <e> ",
    "acc": r"\overset{<chr>}{<e>}",
    "bar": r"\overline{<e>}",
}
_MATHML = {  # each <number> is the child in that place
    "mfrac": r"\frac{<0>}{<1>}",
    "msup": "<0>^{<1>}",
    "msub": "<0>_{<1>}",
    "msubsup": "<0>_{<1>}^{<2>}",
    "mroot": r"\sqrt[<1>]{<0>}",
    "munder": "<0>_{<1>}",
    "mover": r"\overset{<1>}{<0>}",
    "munderover": "<0>_{<1>}^{<2>}",
    "semantics": "<0>",
}
_EMPTY_PART = re.compile(r"[_^]\{\}|(?<=\\sqrt)\[\]")


def from_omml(equation: _Element) -> str:
    return _finish(_omml(equation))


def from_mathml(equation: Tag) -> str:
    """The author's own TeX, where the page has kept it."""
    source = equation.find("annotation", encoding="application/x-tex")
    return _finish(source.get_text() if source else str(equation.get("alttext", "")) or _mathml(equation))


def _finish(tex: str) -> str:
    return f"${' '.join(_EMPTY_PART.sub('', tex).split())}$"


def _fill(template: str, parts: Mapping[str, str]) -> str:
    return re.sub(r"<(\w+)>", lambda name: parts.get(name[1], ""), template)


def _matrix(rows: list[str]) -> str:
    return r"\begin{matrix}" + r" \\ ".join(rows) + r"\end{matrix}"


def _omml(node: _Element) -> str:
    name, space = QName(node).localname, QName(node).namespace
    children = [child for child in node.iterchildren("*") if not str(child.tag).endswith(("Pr", "}del"))]
    parts = list(map(_omml, children))

    def setting(key: str, default: str) -> str:
        found = node.find(f"{{*}}{name}Pr/{{*}}{key}")
        return default if found is None else found.get(f"{{{space}}}val", "")

    match name:
        case "t":  # a name, such as sin, is set apart
            return f" {node.text} " if re.fullmatch("[a-z]{2,}", node.text or "") else node.text or ""
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(parts) + setting("endChr", ")")
        case "f" if setting("type", "bar") == "noBar":
            return _matrix(parts)
        case "m" | "eqArr":
            return _matrix(parts)
        case "mr":
            return " & ".join(parts)
        case _ if name in _OMML:
            named = {QName(child).localname: part for child, part in zip(children, parts, strict=True)}
            return _fill(_OMML[name], {**named, "chr": setting("chr", "∫" if name == "nary" else "^")})
    return "".join(parts)


def _mathml(node: Tag) -> str:
    parts = [_mathml(child) for child in node.children if isinstance(child, Tag)]
    match node.name:
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mfenced":
            return f"{node.get('open', '(')}{', '.join(parts)}{node.get('close', ')')}"
        case "mtable":
            return _matrix(parts)
        case "mtr":
            return " & ".join(parts)
        case name if name in _MATHML:
            return _fill(_MATHML[name], {str(place): part for place, part in enumerate(parts)})
    return " ".join(parts) if parts else node.get_text()
