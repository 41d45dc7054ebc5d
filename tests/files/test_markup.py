"""HTML and Word documents."""

import pytest
from makers import docx, paragraph, run
from promises import compress


def test_word_and_html_keep_headings_and_tables(load):
    rows = [("Part", "Price"), ("oak_axle", "90")]
    expected = "# Mill\n\nCafé &c.\n\n| Part | Price |\n| --- | --- |\n| oak_axle | 90 |"
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"
    word = docx(paragraph("Mill", "Heading1") + paragraph("Café &amp;c.") + table)
    assert load(word, "mill.docx").text == expected
    html = "<style>p {}</style><script>f()</script><h1>Mill</h1><p>Caf&eacute; &amp;c.</p><table>"
    html += "".join(f"<tr><td>{a}<td>{b}" for a, b in rows) + "</table>"
    assert load(html.encode(), "mill.html").text == expected


def test_html_may_leave_its_items_unclosed(load):
    assert load(b"<!DOCTYPE html><ul>" + b"<li>oar" * 2000).text == "\n".join(["- oar"] * 2000)


PAGES = {
    "<p>10<sup>6</sup>, 10<sup>−3</sup>, 2<sup>n+1</sup>, H<sub>2</sub>O, V<sub>max</sub>, 1<sup>st</sup>": (
        "10⁶, 10⁻³, 2^{n+1}, H₂O, V_{max}, 1st"
    ),
    "<p>In 1990<sup><a href='#note'>[3]</a></sup>, com&shy;pression.": "In 1990[3], compression.",
    "<header>12</header><nav>34</nav><details><summary>56</summary>78</details>": "12\n\n34\n\n56\n\n78",
    "<ol start=4><li>a<li value=9>b<li>c<ol type=i reversed><li>x<li>y</ol></ol>": (
        "4. a\n9. b\n10. c\n    - ii. x\n    - i. y"
    ),
    "<math><mfrac><mi>a</mi><msup><mn>10</mn><mn>6</mn></msup></mfrac></math>": r"$\frac{a}{10^{6}}$",
    "<span><math alttext='x^2'><mi>x</mi></math></span><span aria-hidden=true>x2</span>": "$x^2$",
    "<p>It costs <b>$5</b><span aria-hidden=true> a day</span>": "It costs **$5** a day",
    "<script type='math/tex'>e^x</script>": "$e^x$",
    "<img alt=''><img alt='A map'><svg><path/></svg> <input type=checkbox checked>": "[image: A map] [x]",
    "<table><tr><th>Name<td>Ada<tr><th>Born<td>1815</table>": (
        "|  |  |\n| --- | --- |\n| Name | Ada |\n| Born | 1815 |"
    ),
    "<table><tr><td>12<td><table><tr><td>a<td>b<tr><td>1<td>x|y</table></table>": (
        "12\n\n| a | b |\n| --- | --- |\n| 1 | x\\|y |"
    ),
    "<table>stray<tr><td>a<td>b<tr><td>1<td>2</table>": "stray\n\na\n\nb\n\n1\n\n2",
}


@pytest.mark.parametrize("html", PAGES)
def test_html_keeps_its_words_and_numbers(load, html):
    assert load(html.encode(), "page.html").text == PAGES[html]


SALES = """Table 2. Sales by region

| Region | Product | Sales 2023 | Sales 2024 |
| --- | --- | --- | --- |
| North | oars | 1 | 2 |
| North | sails | 3 | 4 |"""


def test_merged_cells_leave_each_row_readable_under_one_header(load):
    html = "<table><caption>Table 2. Sales by region</caption><tr><th rowspan=2>Region<th rowspan=2>Product"
    html += "<th colspan=2>Sales<tr><th>2023<th>2024<tr><td rowspan=2>North<td>oars<td>1<td>2"
    html += "<tr><td>sails<td>3<td>4</table>"
    assert load(html.encode(), "sales.html").text == SALES

    def cell(text, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"

    down, under = '<w:vMerge w:val="restart"/>', cell("", "<w:vMerge/>")
    rows = [
        [cell("Table 2. Sales by region", '<w:gridSpan w:val="4"/>')],
        [cell("Region", down), cell("Product", down), cell("Sales", '<w:gridSpan w:val="2"/>')],
        [under, under, cell("2023"), cell("2024")],
        [cell("North", down), *map(cell, ["oars", "1", "2"])],
        [under, *map(cell, ["sails", "3", "4"])],
    ]
    table = "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in rows)
    assert load(docx(f"<w:tbl>{table}</w:tbl>")).text == SALES


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def test_word_keeps_scripts_equations_and_fields(load):
    power = f"<m:sSup><m:e>{maths('10')}</m:e><m:sup>{maths('6')}</m:sup></m:sSup>"
    fraction = f"<m:f><m:num>{maths('a+b')}</m:num><m:den><m:d><m:e>{power}</m:e></m:d></m:den></m:f>"
    parts = [
        run("Table "),
        f'<w:fldSimple w:instr="SEQ Table">{run("7")}</w:fldSimple>',
        run(": the rate is "),
        f"<m:oMath>{fraction}</m:oMath>",
        run(" per 10"),
        run("3", '<w:vertAlign w:val="superscript"/>'),
        '<w:r><w:br w:type="page"/></w:r>',
        f"<w:del>{run('weeks')}</w:del><w:ins>{run('days.')}</w:ins>",
    ]
    document = load(docx(f"<w:p>{''.join(parts)}</w:p>", header1=paragraph("Draft 4")))
    assert (
        " ".join(document.text.split())
        == r"Table 7: the rate is $\frac{a+b}{(10^{6})}$ per 10³ days. Draft 4"
    )
    assert document.warnings == ()


def test_what_word_cannot_give_as_text_is_marked_and_named(load):
    chart = '<w:r><w:drawing><wp:inline><wp:docPr descr="Sales"/><c:chart/></wp:inline></w:drawing></w:r>'
    box = f"<w:txbxContent>{paragraph('In a box.')}</w:txbxContent>"
    either = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
    either += f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    boxed = f"<w:r><mc:AlternateContent>{either}</mc:AlternateContent></w:r>"
    document = load(docx(f"<w:p>{run('See ')}{chart}{boxed}</w:p>"))
    assert document.text == "See [chart: Sales]\n\nIn a box."
    assert document.warnings[0].endswith("has 1 chart that could not be read, marked [chart]")


def test_clauses_keep_the_numbers_that_word_shows(load):
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for n, (form, text) in enumerate([("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")])
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{more}</w:num>'
        for n, more in ((1, ""), (2, restart))
    )

    def numbered(depth, number=1):
        return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'

    styles = '<w:style w:type="paragraph" w:styleId="H"><w:name w:val="heading 1"/>'
    styles += f"<w:pPr>{numbered(0)}</w:pPr></w:style>"
    body = [
        paragraph("Rent", "H"),
        paragraph("Pay it.", properties=numbered(1)),
        paragraph("Monthly.", properties=numbered(2)),
        paragraph("A remark."),
        paragraph("In advance.", properties=numbered(2)),
        paragraph("Repairs", "H"),
        paragraph("Do them.", properties=numbered(1)),
        paragraph("A remark."),
        paragraph("Sign.", properties=numbered(0, 2)),
    ]
    assert load(docx("".join(body), numbering=numbering, styles=styles)).text.split("\n\n") == [
        "# 1. Rent",
        "- 1.1 Pay it.\n  - (a) Monthly.",
        "A remark.",
        "- (b) In advance.",
        "# 2. Repairs",
        "- 2.1 Do them.",
        "A remark.",
        "7. Sign.",
    ]


def test_a_kept_row_brings_its_header_and_caption(load, filler):
    rows = "".join(f"<tr><td>part {n}<td>{n * 7}" for n in range(40))
    html = f"<p>{' '.join(filler(20))}<table><caption>Table 3. Prices in euros</caption>"
    document = load(f"{html}<tr><th>Part<th>Price{rows}<tr><td>axle<td>90</table>".encode(), "a.html")
    text = compress(document, keep="axle", budget=60, mode="fast").text
    assert all(part in text for part in ("Prices in euros", "| Part | Price |", "| axle | 90 |"))


@pytest.mark.parametrize("first", ["<td>a", "<td rowspan=999>a"])
def test_a_table_cannot_multiply_its_size(load, first):
    html = "<table><tr>" + first * 300 + "<tr><td>b" * 300
    text = load(html.encode(), "a.html").text
    assert (text.count("a"), text.count("b")) == (300, 300)
    assert len(text) < len(html)
