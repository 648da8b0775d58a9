// Every string comes from JSON and is shown as it is; none is evaluated.
#let report = json(bytes(sys.inputs.report))
#let muted = rgb("#5b6675")
#let accent = rgb("#0a68b0")
#let rule = rgb("#c9d0da")

#set document(title: report.title, author: if report.author == "" { () } else { report.author })
#set page(
  paper: report.paper,
  margin: (x: 19mm, top: 16mm, bottom: 18mm),
  footer: context align(center, text(8pt, muted, counter(page).display("1 / 1", both: true))),
)
#set text(
  font: ("DejaVu Sans", "IPAexGothic"),
  size: 8.5pt,
  lang: report.language,
  fill: rgb("#1c2430"),
  ligatures: false,
  hyphenate: false,
)
#set par(leading: 0.6em, spacing: 1em)
#set list(spacing: 0.7em)
// IPAexGothic has no bold, so headings and headers stand out by size and colour in both languages.
#show heading: set text(fill: accent, weight: "regular")
#show heading.where(level: 1): set text(13pt)
#show heading.where(level: 1): set block(above: 1.7em, below: 0.8em)
#show heading.where(level: 2): set text(10.5pt)
// A long label or a hash may break anywhere rather than run out of its cell.
#show regex("[!-~]{18,}"): word => word.text.clusters().map(box).join()

#let data-table(data) = {
  let needed = data.columns.map(column => column.length).sum()
  let has-prose = data.columns.filter(column => column.kind == "text").len() > 1
  let size = if has-prose { 7.5pt } else { calc.max(5.5pt, calc.min(8.5pt, 8.5pt * 96 / needed)) }
  let cell(column, (value, detail, shade)) = table.cell(
    fill: if shade != none { rgb(report.shades.at(shade)) },
    if detail == "" { value } else if column.kind == "estimate" {
      [#value \ #text(0.8em, muted, detail)]
    } else { [#text(0.8em, muted, detail) #h(0.5em) #value] },
  )
  set text(size)
  block(breakable: data.rows.len() > 14, table(
    columns: data.columns.map(column => column.length * 1fr),
    align: data.columns.map(column => if column.kind == "text" { left } else { right } + horizon),
    inset: (x: 0.45em, y: 0.42em),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + accent } else { 0.3pt + rule }),
    table.header(..data.columns.map(column => text(accent, column.title))),
    ..data.rows.map(row => data.columns.zip(row).map(pair => cell(..pair))).flatten(),
  ))
}

#let show-block(data) = {
  if data.kind == "heading" {
    heading(level: 2, data.text)
  } else if data.kind == "plain" {
    par(data.text)
  } else if data.kind == "note" {
    par(text(7.5pt, muted, data.text))
  } else if data.kind == "warning" {
    block(fill: rgb(report.shades.error), inset: 6pt, width: 100%, data.text)
  } else if data.kind == "bullets" {
    list(..data.items)
  } else if data.kind == "table" {
    data-table(data)
  } else {
    block(breakable: false, {
      block(below: 0.4em, [#text(accent, data.title) #h(0.8em) #text(7.5pt, muted, data.caption)])
      image(bytes(data.svg), format: "svg", width: 94%, alt: data.title)
    })
  }
}

#block(below: 0.9em, text(17pt, accent, report.title))
#block(below: 1.4em, text(8pt, muted, report.byline))
#for section in report.sections {
  if section.id != "summary" { heading(section.title) }
  for data in section.blocks { show-block(data) }
  if section.id == "summary" { pagebreak(weak: true) }
}
