// The one page.
#import "parts.typ": *

#let gap = 3mm
#let title(body) = block(above: 1.5em, below: 0.85em, text(11pt, bold(body)))
#let halves(..cells) = grid(columns: (1fr, 1fr), column-gutter: 2 * gap, ..cells)

// On one line, if slightly smaller type allows it.
#let headline(words) = layout(room => {
  let body = text(21pt, bold(words))
  if measure(body).width < 1.25 * room.width { one-line(body) } else {
    par(leading: 1em, text(18pt, bold(words)))
  }
})

#let two-lines(body) = layout(room => {
  let width = calc.max(room.width, 0.62 * measure(body).width)
  one-line(box(width: width, par(leading: 0.5em, body)))
})

#let small(words) = text(8.5pt, muted, words)

#let tile((name, value, counts, remark, is-missed), has-remarks, wraps) = block(
  fill: ground,
  radius: 5pt,
  inset: 8pt,
  width: 100%,
  height: 20.5mm + 5mm * int(has-remarks) + 4mm * int(wraps),
  stack(
    spacing: 7.5pt,
    one-line(text(9.5pt, muted, name)),
    one-line(text(21pt, bold(value, colour: if is-missed { rgb(report.inks.error) } else { ink }))),
    ..if counts != "" { (if wraps { two-lines(small(counts)) } else { one-line(small(counts)) },) },
    ..if remark != "" { (one-line(small(remark)),) },
  ),
)

// Counts that would have to shrink past reading take a second line.
#let tiles(all) = layout(room => {
  let across = calc.max(all.len(), 3)
  let inside = (room.width + 2mm) / across - 2mm - 16pt
  let wraps = all.any(each => measure(small(each.at(2))).width > 1.15 * inside)
  let has-remarks = all.any(each => each.at(3) != "")
  grid(columns: (1fr,) * across, gutter: 2mm, ..all.map(each => tile(each, has-remarks, wraps)))
})

#let matrix(data) = {
  if data.caption == "" { return data-table(data) }
  let (corner, ..heads) = data.columns.map(column => column.title)
  let cell((value, detail, shade)) = block(
    fill: if shade != none { rgb(report.shades.at(shade)) } else if data.cards { ground },
    radius: if data.cards { 5pt } else { 1.5pt },
    inset: if data.cards { 6pt } else { (x: 1pt) },
    width: 100%,
    height: if data.cards { 19mm } else { calc.min(11mm, 66mm / data.rows.len()) },
    if data.cards {
      let colour = if shade == none { muted } else { rgb(report.inks.at(shade)) }
      place(top + left, one-line(text(8.5pt, colour, detail)))
      place(bottom + right, one-line(text(19pt, bold(value))))
    } else { align(center + horizon, one-line(text(if value == "0" { muted } else { ink }, value))) },
  )
  set text(if data.cards { 9pt } else { 8pt })
  grid(
    columns: (auto,) + (1fr,) * heads.len(),
    gutter: if data.cards { 1.2mm } else { 0.4mm },
    align: (x, _) => horizon + if x == 0 { left } else { center },
    inset: (x, y) => (right: if x == 0 { 3pt } else { 0pt }, bottom: if y < 2 { 2pt } else { 0pt }),
    [], grid.cell(colspan: heads.len(), text(muted, data.caption)),
    text(muted, corner), ..heads.map(head => one-line(bold(head))),
    ..data.rows.map(((label, ..cells)) => (bold(label.first()), ..cells.map(cell))).flatten(),
  )
}

#let points(items) = {
  let lines = items.map(((first, rest)) => bold(first) + rest)
  set text(11pt)
  if lines.len() == 1 { lines.first() } else { enum(spacing: 0.9em, ..lines) }
}

#let panel(data) = {
  title(data.title)
  if data.kind == "table" { matrix(data) } else {
    block(below: 0.4em, plot(data))
    text(8pt, muted, data.caption)
  }
}

#let contents(brief) = {
  block(below: 1.5em, text(muted, brief.about))
  block(below: 1.4em, headline(brief.headline))
  if brief.limits != "" { warning(brief.limits) }
  block(above: 1.4em, tiles(brief.tiles))
  if brief.points.last().len() > 0 {
    block(above: 2em, title(brief.points.first()) + points(brief.points.last()))
  }
  if brief.note != "" { block(above: 1.6em, text(11pt, brief.note)) }
  block(above: 2.2em, halves(..brief.panels.map(panel)))
  block(above: 1.6em, text(8pt, muted, brief.footer))
}

// Its text is cut to fit beforehand. Should an unusual script still be too tall, the page shrinks.
#let brief-page(brief) = layout(room => {
  let body = block(width: room.width, contents(brief))
  let height = measure(body).height
  if height <= room.height { body } else {
    place(scale(room.height / height * 100%, origin: top + left, reflow: true, body))
  }
})
