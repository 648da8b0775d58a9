#import "parts.typ": *
#import "brief.typ": brief-page

#set document(title: report.title, author: if report.author == "" { () } else { report.author })
#set page(
  paper: report.paper,
  margin: (x: 18mm, top: 16mm, bottom: 19mm),
  footer: context {
    set text(7.5pt, muted)
    align(right)[Fourfold · #counter(page).display("1 / 1", both: true)]
  },
)
#set text(
  font: typefaces,
  size: if report.language == "ja" { 9.3pt } else if report.kind == "paper" { 9.6pt } else { 10pt },
  lang: report.language,
  fill: ink,
  ligatures: false,
  hyphenate: false,
)
#set par(leading: 0.62em, spacing: 1em)
#set list(spacing: 0.75em)
#show heading: it => block(sticky: true, above: 1.5em, below: 0.75em, bold(it.body))
#show heading.where(level: 1): set text(14pt)
#show heading.where(level: 2): set text(11pt)
// A long label or a hash may break anywhere rather than run out of its cell.
#show regex("[!-~\u{a1}-\u{52f}]{22,}"): word => word.text.clusters().map(box).join()

#let show-block(data) = {
  if data.kind == "heading" {
    heading(level: 2, data.text)
  } else if data.kind == "plain" {
    par(data.text)
  } else if data.kind == "note" {
    par(text(0.88em, muted, data.text))
  } else if data.kind == "warning" {
    warning(data.text)
  } else if data.kind == "bullets" {
    list(..data.items)
  } else if data.kind == "table" {
    data-table(data)
  } else {
    let legend = [#bold(data.title) #h(0.6em) #text(0.88em, muted, data.caption)]
    let parts = if report.kind == "paper" { (plot(data), legend) } else { (legend, plot(data)) }
    block(breakable: false, above: 1.3em, stack(spacing: 0.6em, ..parts))
  }
}

#if report.brief != none {
  brief-page(report.brief)
  if report.sections.len() > 0 { pagebreak(weak: true) }
}
#if report.sections.len() > 0 {
  block(below: 1em, text(20pt, bold(report.title)))
  block(below: 1.4em, text(muted, report.byline))
}
#if report.contents != "" {
  heading(outlined: false, report.contents)
  outline(title: none, depth: 1)
}
#for section in report.sections {
  heading(section.title)
  for (place, data) in section.blocks.enumerate() {
    // A section's opening sentence stays with what it introduces.
    let is-opening = place == 0 and data.kind == "plain" and section.blocks.len() > 1
    if is-opening { block(sticky: true, show-block(data)) } else { show-block(data) }
  }
}
