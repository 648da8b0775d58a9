// What every kind of report is set with. Every string comes from JSON, and none is evaluated.
#let report = json(bytes(sys.inputs.report))
#let (ink, muted, faint, ground, main, mark) = (
  "ink", "muted", "faint", "ground", "main", "mark",
).map(name => rgb(report.colours.at(name)))
#let typefaces = ("Source Sans Pro", "DejaVu Sans", "IPAexGothic")

// IPAexGothic has no bold, so its letters are thickened with an outline.
#let bold(body, colour: ink) = {
  show regex("[\u{3000}-\u{9fff}\u{ff00}-\u{ffef}]+"): set text(weight: 400, stroke: 0.028em + colour)
  text(weight: 600, fill: colour, body)
}

// Shrinks what would be wider than its place, rather than wrap it.
#let one-line(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else {
    scale(room.width / width * 100%, reflow: true, box(width: width, body))
  }
})

#let math-row(row) = (
  row
    .map(item => {
      if type(item) == str {
        text(font: typefaces, item)
      } else {
        let (kind, parts) = item
        let (first, ..rest) = parts.map(math-row)
        if kind == "fraction" { 
          math.frac(math.display(first), math.display(rest.first()))
        } else if kind == "root" {
          math.sqrt(first)
        } else { $(#first)$ }
      }
    })
    .join()
)

#let formula(row) = if row.all(item => type(item) == str) { row.join() } else {
  box(math.equation(math.display(math-row(row))))
}

// The steps of a worked formula share a line where they can.
#let worked(steps) = layout(room => {
  set par(leading: 0.9em)
  set text(top-edge: "bounds", bottom-edge: "bounds")
  let pieces = steps.map(formula)
  let line = pieces.join([ ])
  if measure(line).width <= room.width or steps.first().all(item => type(item) == str) {
    line
  } else {
    let (first, ..rest) = pieces
    stack(spacing: 0.7em, one-line(first), one-line(rest.join([ ])))
  }
})

#let warning(body) = block(fill: rgb(report.shades.error), inset: 7pt, radius: 4pt, width: 100%, body)

#let data-table(data) = {
  let is-paper = report.kind == "paper"
  let needed = data.columns.map(column => column.length).sum()
  let has-prose = data.columns.filter(column => column.kind == "text").len() > 1
  let size = if has-prose { 8.5pt } else { calc.max(6pt, calc.min(9.5pt, 9.5pt * 108 / needed)) }
  let cell(column, (value, detail, shade)) = table.cell(
    fill: if shade != none and not is-paper { rgb(report.shades.at(shade)) },
    if type(value) == array { pad(y: 1pt, worked(value)) } else if detail == "" { value } else if (
      column.kind == "estimate"
    ) [#value \ #text(0.85em, muted, detail)] else [#text(0.85em, muted, detail) #h(0.5em) #value],
  )
  let rule = 0.6pt + ink
  block(breakable: data.rows.len() > 14, above: 1.3em, below: 1.3em, {
    if data.caption != "" { block(sticky: true, below: 0.6em, bold(data.caption)) }
    set text(size)
    table(
      columns: data.columns.map(column => column.length * 1fr),
      align: data.columns.map(column => if column.kind == "text" { left } else { right } + horizon),
      inset: (x, _) => (
        left: if x > 0 and data.columns.at(x).kind == "text" { 1.2em } else { 0.45em },
        right: 0.45em,
        y: if is-paper { 0.34em } else { 0.38em },
      ),
      stroke: (_, y) => (
        top: if y == 0 and is-paper { rule },
        bottom: if y == 0 or (is-paper and y == data.rows.len()) { rule } else if not is-paper {
          0.4pt + faint
        },
      ),
      table.header(..data.columns.map(column => bold(column.title))),
      ..data.rows.map(row => data.columns.zip(row).map(pair => cell(..pair))).flatten(),
    )
  })
}

#let plot(data) = image(bytes(data.svg), format: "svg", width: data.inches * 1in, alt: data.title)
